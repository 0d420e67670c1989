import picocolors from 'picocolors';
import { diagnosticText, isPublishable, type Finding, type Place, type Severity } from '../../model/finding.ts';
import { everyFinding } from '../../model/scan-result.ts';
import { listOf } from '../../model/words.ts';
import { readTexts, type Tree } from '../../workspace/tree.ts';
import { codeExcerpt, type ExcerptLine } from '../excerpt.ts';
import { printable } from '../printable.ts';
import { diagnosticsOf, groupsOf, placeText, summaryOf, type Result } from './overview.ts';

export type Colors = ReturnType<typeof picocolors.createColors>;

const COLOR_OF = { error: 'red', warning: 'yellow', info: 'cyan' } as const satisfies Record<Severity, string>;

/** These are about a file as a whole, or about a line that must not be shown. */
export const isFrameless = ({ rule }: Finding): boolean =>
  /^(dead\/file|design\/file-size|docs\/guide-size|exposure\/.*)$/.test(rule);

export function codeFrame(lines: readonly ExcerptLine[], place: Place, colors: Colors): string[] {
  const width = String(lines.at(-1)?.number).length;
  const marked = lines.filter((line) => line.marked);
  return lines.flatMap((line) => {
    const gutter = `${line.marked ? '>' : ' '} ${String(line.number).padStart(width)} |`;
    const text = printable(line.text);
    const row = `${colors.dim(gutter)} ${line.marked ? text : colors.dim(text)}`.trimEnd();
    const column = place.column ?? 1;
    if (!line.marked || marked.length > 1 || line.hidden || column === 1 || column > line.text.length) return [row];
    const indent = ' '.repeat(printable(line.text.slice(0, column - 1)).length);
    return [row, `${colors.dim(`  ${' '.repeat(width)} |`)} ${indent}${colors.red('^')}`];
  });
}

export function heading(rule: string, severity: Severity, colors: Colors): string {
  return `${colors[COLOR_OF[severity]](severity)} ${colors.bold(printable(rule))}`;
}

function describe(finding: Finding, frame: string[], colors: Colors): string[] {
  const related = (finding.related ?? []).map(({ file, line }) => printable(placeText({ file, line })));
  return [
    `  ${colors.underline(printable(placeText(finding)))}  ${printable(finding.message)}`,
    ...frame.map((row) => `    ${row}`),
    ...(related.length > 0 ? [`    ${colors.dim('See:')} ${listOf(related)}`] : []),
    `    ${colors.green('Fix:')} ${printable(finding.fix)}`,
    '',
  ];
}

/** For people: grouped by rule and capped, with code frames, and the summary last, where the eye ends up. */
export async function renderTerminal(result: Result, tree: Tree, { color = false, all = false }): Promise<string> {
  const colors = picocolors.createColors(color);
  const groups = groupsOf(result.findings, all);
  const framed = groups.flatMap(({ shown }) => shown).filter((finding) => !isFrameless(finding));
  const sources = await readTexts(tree, [...new Set(framed.map(({ file }) => file))]);
  const exposure = everyFinding(result).filter((finding) => !isPublishable(finding));
  const frameOf = (finding: Finding): string[] => {
    const source = isFrameless(finding) ? undefined : sources.get(finding.file);
    return source ? codeFrame(codeExcerpt(source, finding, exposure, { most: 3 }), finding, colors) : [];
  };
  const rest = (more: number): string[] =>
    more > 0 ? [colors.dim(`  … and ${more} more; --all shows them.`), ''] : [];

  const lines = groups.flatMap(({ rule, severity, total, shown }) => [
    `${heading(rule, severity, colors)} ${colors.dim(`(${total})`)}`,
    ...shown.flatMap((finding) => describe(finding, frameOf(finding), colors)),
    ...rest(total - shown.length),
  ]);
  const diagnostics = diagnosticsOf(result, all);
  const notes = diagnostics.shown.map(
    (note) => `${note.blocking ? colors.red('incomplete') : colors.dim('note')} ${printable(diagnosticText(note))}`,
  );
  const first = groups[0]?.shown[0];
  const hint = first && `For the evidence: entropy explain ${printable(`${first.file}:${first.line}`)}`;
  return [
    ...lines,
    ...notes,
    ...(notes.length > 0 && diagnostics.more === 0 ? [''] : rest(diagnostics.more)),
    colors.bold(summaryOf(result)),
    ...(hint && 'score' in result ? [colors.dim(hint)] : []),
  ].join('\n');
}
