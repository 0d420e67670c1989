import { sum } from './collections.ts';
import type { Finding } from './finding.ts';

type Weighed = Pick<Finding, 'rule' | 'lines' | 'scale'>;

/** By rule, else by category. Severity plays no part, so that lowering it in the settings gains nothing. */
const WEIGHTS: Record<string, number> = {
  layers: 5,
  'layers/cycle': 2,
  imports: 5,
  'imports/unlisted': 3,
  dead: 1,
  'dead/file': 3,
  'dead/dependency': 2,
  'dead/unreadable': 5,
  duplicates: 2,
  design: 1,
  shortcuts: 2,
  'shortcuts/type-escape': 1,
  'shortcuts/tls-disabled': 10,
  tests: 2,
  'tests/focused': 5,
  docs: 1,
  exposure: 2,
  'exposure/secret': 20,
  custom: 3,
  depcruise: 3,
};

/** Each this many lines of dead or copied code add one to a finding's debt. */
const LINES_PER_DEBT = 25;

export function categoryOf(rule: string): string {
  return rule.split('/')[0]!;
}

export function weightOf(rule: string): number {
  return WEIGHTS[rule] ?? WEIGHTS[categoryOf(rule)] ?? 0;
}

/** A whole number that depends on the finding alone. */
export function debtOf({ rule, lines = 0, scale = 1 }: Weighed): number {
  return Math.floor(weightOf(rule) * Math.max(1, scale)) + Math.floor(lines / LINES_PER_DEBT);
}

export function totalDebt(findings: readonly Weighed[]): number {
  return sum(findings.map(debtOf));
}
