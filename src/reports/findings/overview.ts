import { compareText, groupBy } from '../../model/collections.ts';
import {
  isPublishable,
  SEVERITIES,
  type Diagnostic,
  type Finding,
  type Place,
  type Severity,
} from '../../model/finding.ts';
import type { LintResult, ScanResult } from '../../model/scan-result.ts';
import { count, listOf } from '../../model/words.ts';

export type Result = LintResult | ScanResult;

/** Errors first, then rule by rule, and within a rule what saves the most lines. Ties keep their order by place. */
export function ranked(findings: readonly Finding[]): Finding[] {
  return findings.toSorted(
    (a, b) =>
      SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
      compareText(a.rule, b.rule) ||
      (b.lines ?? 0) - (a.lines ?? 0),
  );
}

export interface RuleGroup {
  rule: string;
  severity: Severity;
  total: number;
  shown: Finding[];
}

/** Errors have the higher cap, since each of them stands between the user and a passing check. */
const CAPS: Record<Severity, number> = { error: 20, warning: 5, info: 3 };

export function groupsOf(findings: readonly Finding[], all = false): RuleGroup[] {
  return [...groupBy(ranked(findings), ({ rule, severity }) => `${severity} ${rule}`).values()].map((group) => {
    const { rule, severity } = group[0]!;
    return { rule, severity, total: group.length, shown: all ? group : group.slice(0, CAPS[severity]) };
  });
}

/** What makes a scan incomplete comes first. */
export function diagnosticsOf(
  { diagnostics }: Pick<Result, 'diagnostics'>,
  all = false,
): { shown: Diagnostic[]; more: number } {
  const ordered = diagnostics.toSorted((a, b) => Number(b.blocking ?? false) - Number(a.blocking ?? false));
  const shown = all ? ordered : ordered.slice(0, 10);
  return { shown, more: ordered.length - shown.length };
}

export function placeText({ file, line, column }: Place): string {
  return [file, line, column].filter(Boolean).join(':');
}

/** For formats that end up on a pull request: the findings to show, and a sentence on those that must not be. */
export function withoutExposure({ findings }: Result): { findings: Finding[]; withheld: string | undefined } {
  const safe = findings.filter(isPublishable);
  const hidden = findings.length - safe.length;
  const withheld = `Not shown here: ${count(hidden, 'finding')} that must not be published. Run "entropy scan" on your machine.`;
  return { findings: safe, withheld: hidden > 0 ? withheld : undefined };
}

const ACCEPTED_BY = { baseline: 'in the baseline', base: 'there before', suppression: 'suppressed' };

/** "2 errors and 1 warning. Accepted: 3 in the baseline. Score 82.4 (B)." */
export function summaryOf(result: Result): string {
  const counts = SEVERITIES.flatMap((severity) => {
    const amount = result.findings.filter((finding) => finding.severity === severity).length;
    return amount > 0 ? [count(amount, severity === 'info' ? 'note' : severity)] : [];
  });
  const accepted = [...groupBy(result.accepted, ({ acceptedBy }) => acceptedBy)].map(
    ([by, group]) => `${group.length} ${ACCEPTED_BY[by]}`,
  );
  const score = 'score' in result ? result.score : null;
  return [
    counts.length > 0 ? `${listOf(counts)}.` : `No ${accepted.length > 0 ? 'new ' : ''}findings.`,
    accepted.length > 0 && `Accepted: ${listOf(accepted)}.`,
    score && `Score ${score.value} (${score.grade}).`,
    !result.complete && 'The check is incomplete, so findings may be missing.',
  ]
    .filter(Boolean)
    .join(' ');
}
