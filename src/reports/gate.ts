import picocolors from 'picocolors';
import type { GateResult } from '../model/gate.ts';
import { clip, count, shortCommit } from '../model/words.ts';
import { bulletList, escapeMarkdown, paragraphs } from './markdown-text.ts';
import { printable } from './printable.ts';

/** These keep the Markdown within GitHub's 65,535 bytes. The JSON has everything. */
const MAX_ITEMS = 20;
const MAX_SECTION_BYTES = 10_000;
const MAX_LINE = 600;

export function gateHeadline({ stage, verdict, tier, head, reasons }: GateResult): string {
  const outcome = verdict === 'pass' ? 'passed' : `refused for ${count(reasons.length, 'reason')}`;
  return `${stage === 'merge' ? 'Merge gate' : 'Preflight'} ${outcome}: ${shortCommit(head)}, tier ${tier}`;
}

function facts({ files, requiredChecks, debt }: GateResult): string {
  const checks = requiredChecks.join(', ') || 'none';
  const change =
    debt && (debt.after === debt.before ? `stays at ${debt.after}` : `goes from ${debt.before} to ${debt.after}`);
  return `${count(files.length, 'file')} changed. ${change ? `Debt ${change}. ` : ''}Required checks: ${checks}.`;
}

/** Headings with lines of plain text. */
function sections(result: GateResult): [string, string[]][] {
  const at = ({ file, line }: { file: string; line: number }): string => `${file}:${line}`;
  const others = result.findings.filter(({ failing }) => !failing);
  const all: [string, string[]][] = [
    ['Why it is refused', result.reasons],
    ['Weakened tests, for the reviewer', result.weakenedTests.map((one) => `${at(one)} ${one.message}`)],
    ['Added suppressions, for the reviewer', result.addedSuppressions.map((one) => `${at(one)} ${one.directive}`)],
    ['New findings that do not block', others.map((one) => `${at(one)} ${one.rule}: ${one.message} ${one.fix}`)],
    ['Checks', result.checks.map(({ name, state }) => `${name}: ${state}`)],
    ['Notes', result.notes],
  ];
  return all.filter(([, lines]) => lines.length > 0);
}

export function renderGateText(result: GateResult, color: boolean): string {
  const colors = picocolors.createColors(color);
  const paint = result.verdict === 'pass' ? colors.green : colors.red;
  return paragraphs(
    `${paint(colors.bold(printable(gateHeadline(result))))}\n${printable(facts(result))}`,
    ...sections(result).map(([heading, lines]) => `${colors.bold(heading)}\n${bulletList(lines.map(printable))}`),
  );
}

function shortList(lines: readonly string[]): string {
  const items = lines.map((line) => escapeMarkdown(clip(line, MAX_LINE)));
  let limit = MAX_ITEMS;
  while (Buffer.byteLength(bulletList(items, limit)) > MAX_SECTION_BYTES) limit--;
  return bulletList(items, limit);
}

export function renderGateMarkdown(result: GateResult): string {
  return paragraphs(
    `### ${escapeMarkdown(gateHeadline(result))}`,
    escapeMarkdown(facts(result)),
    ...sections(result).map(([heading, lines]) => `**${heading}**\n\n${shortList(lines)}`),
  );
}

export function renderEvidenceText(
  flows: readonly { name: string; status: string }[],
  head: string,
  dir: string,
): string {
  const lines = flows.map(({ name, status }) => printable(`${name}: ${status}`));
  return `Evidence for ${shortCommit(head)} is in ${dir}\n${bulletList(lines)}`;
}
