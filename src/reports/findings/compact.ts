import { diagnosticText, type Finding } from '../../model/finding.ts';
import { printable } from '../printable.ts';
import { diagnosticsOf, groupsOf, placeText, summaryOf, type Result } from './overview.ts';

/** All that a coding agent needs to act on a finding, in the shape of a compiler's message. */
function compactLine(finding: Finding): string {
  return `${placeText(finding)}: ${finding.severity} ${finding.rule}: ${finding.message} Fix: ${finding.fix}`;
}

/** One line a finding, and no code. The cap keeps a large scan from filling an agent's context. */
export function renderCompact(result: Result, { all = false } = {}): string {
  const diagnostics = diagnosticsOf(result, all);
  const rest = (more: number, what: string): string[] => (more > 0 ? [`${more} more ${what}; --all lists them.`] : []);
  return [
    ...groupsOf(result.findings, all).flatMap(({ rule, total, shown }) => [
      ...shown.map(compactLine),
      ...rest(total - shown.length, `of ${rule}`),
    ]),
    ...diagnostics.shown.map((note) => `${note.blocking ? 'incomplete' : 'note'}: ${diagnosticText(note)}`),
    ...rest(diagnostics.more, 'notes'),
    summaryOf(result),
  ]
    .map(printable)
    .join('\n');
}
