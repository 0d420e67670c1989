import { diagnosticText, type Finding } from '../../model/finding.ts';
import { count } from '../../model/words.ts';
import { bulletList, escapeMarkdown, inlineCode, markdownTable, paragraphs } from '../markdown-text.ts';
import { printable } from '../printable.ts';
import { diagnosticsOf, groupsOf, placeText, summaryOf, withoutExposure } from './overview.ts';
import type { Result } from './overview.ts';

const text = (words: string): string => escapeMarkdown(printable(words));

function item(finding: Finding): string {
  return `${inlineCode(printable(placeText(finding)))} ${text(finding.message)}  \n  **Fix:** ${text(finding.fix)}`;
}

/** For a job summary or a comment, so it holds no code and no `exposure/` finding. */
export function renderMarkdown(result: Result, { all = false } = {}): string {
  const { findings, withheld } = withoutExposure(result);
  const groups = groupsOf(findings, all);
  const rows = groups.map(({ rule, severity, total }) => [inlineCode(rule), severity, String(total)]);
  const sections = groups.flatMap(({ rule, total, shown }) => [
    `### ${inlineCode(rule)}`,
    bulletList([...shown.map(item), ...(total > shown.length ? [`and ${total - shown.length} more`] : [])]),
  ]);
  const diagnostics = diagnosticsOf(result, all);
  const notes = diagnostics.shown.map(
    (note) => `${note.blocking ? '**Incomplete:** ' : ''}${text(diagnosticText(note))}`,
  );
  return paragraphs(
    '## entropy',
    summaryOf(result),
    withheld,
    rows.length > 0 && markdownTable(['Rule', 'Severity', 'Findings'], rows),
    ...sections,
    notes.length > 0 && paragraphs('### Notes', bulletList(notes)),
    diagnostics.more > 0 && `And ${count(diagnostics.more, 'more note')}.`,
  );
}
