import { sum } from './collections.ts';
import type { Finding } from './finding.ts';

type Weighed = Pick<Finding, 'rule' | 'lines' | 'scale'>;

/** By rule, else by category. Severity plays no part, so that lowering it in the settings gains nothing. */
const WEIGHTS: Record<string, number> = {
  layers: 10,
  'layers/cycle': 3,
  imports: 10,
  'imports/unlisted': 3,
  dead: 2,
  'dead/file': 5,
  'dead/dependency': 3,
  'dead/unreached': 3,
  'dead/unreadable': 10,
  duplicates: 3,
  design: 2,
  'design/complexity': 1,
  'design/file-size': 1,
  shortcuts: 3,
  'shortcuts/type-escape': 1,
  'shortcuts/tls-disabled': 20,
  tests: 3,
  'tests/focused': 10,
  docs: 1,
  exposure: 3,
  'exposure/secret': 20,
  custom: 5,
  depcruise: 5,
};

/** Each this many lines of dead or copied code add one to a finding's debt. */
const LINES_PER_DEBT = 15;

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
