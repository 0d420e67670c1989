import picocolors from 'picocolors';
import type { AcceptedFinding, Finding, Place, Severity } from '../model/finding.ts';
import type { Rule } from '../rules/rule.ts';
import { readTexts, type Tree } from '../workspace/tree.ts';
import { codeExcerpt } from './excerpt.ts';
import { placeText } from './findings/overview.ts';
import { codeFrame, heading, isFrameless } from './findings/terminal.ts';
import { printable } from './printable.ts';
import { inColumns } from './text-table.ts';

/** A rule, with the severity that the settings give it. */
export type RuleCard = Pick<Rule, 'id' | 'summary' | 'reason' | 'example'> & { severity: Severity | 'off' };

const MAX_RELATED = 3;

const indented = (text: string): string => text.replace(/^.+$/gm, (line) => `  ${printable(line)}`);

export function renderRuleList(rules: readonly RuleCard[]): string {
  const rows = inColumns(rules.map(({ id, severity, summary }) => [id, severity, summary]));
  return [...rows, '', `For a rule's reason and examples: entropy explain ${rules[0]!.id}`].join('\n');
}

export function renderRule({ id, severity, summary, reason, example }: RuleCard, color: boolean): string {
  const { bold, red, green } = picocolors.createColors(color);
  return [
    `${bold(printable(id))} (${severity})\n${printable(summary)}`,
    printable(reason),
    ...(example?.invalid ? [`${red('Reported:')}\n${indented(example.invalid)}`] : []),
    ...(example?.valid ? [`${green('Fine:')}\n${indented(example.valid)}`] : []),
    `To silence one finding, put "// entropy-ignore ${id}: REASON" on the line above it.\n` +
      `To change the severity, set rules: { '${id}': '${severity === 'off' ? 'warning' : 'off'}' } in layers.config.ts.`,
  ].join('\n\n');
}

export interface FindingContext {
  tree: Tree;
  /** Every finding of the scan, by which secrets are hidden. */
  all: readonly Finding[];
  reason: string | undefined;
  color: boolean;
}

export async function renderFinding(
  finding: Finding & Partial<AcceptedFinding>,
  { tree, all, reason, color }: FindingContext,
): Promise<string> {
  const colors = picocolors.createColors(color);
  const related = finding.related ?? [];
  const sources = await readTexts(
    tree,
    [finding, ...related.slice(0, MAX_RELATED)].map(({ file }) => file),
  );
  const show = (place: Place, framed: boolean): string => {
    const source = framed && !isFrameless(finding) ? sources.get(place.file) : undefined;
    const frame = source ? codeFrame(codeExcerpt(source, place, all, { around: 2, most: 12 }), place, colors) : [];
    return [colors.underline(printable(placeText(place))), ...frame].join('\n');
  };
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? [[colors.bold(title), ...lines].join('\n')] : [];
  const accepted = finding.acceptedBy
    ? `, accepted by ${finding.acceptedBy === 'baseline' ? 'the baseline' : 'a suppression'}`
    : '';
  return [
    `${heading(finding.rule, finding.severity, colors)} ${colors.dim(`(${finding.fingerprint}${accepted})`)}\n${printable(finding.message)}`,
    show(finding, true),
    ...section(
      'Evidence',
      (finding.evidence ?? []).map((sentence) => `- ${printable(sentence)}`),
    ),
    ...section(
      'Related',
      related.map((place, index) => show(place, index < MAX_RELATED)),
    ),
    ...section('Why it matters', reason ? [printable(reason)] : []),
    ...section('Fix', [printable(finding.fix)]),
  ].join('\n\n');
}
