import picocolors from 'picocolors';
import type { AttemptReport, AttemptStep, AttemptTally, PastAttempt } from '../model/remediation.ts';
import { dayOf } from '../model/time.ts';
import { count } from '../model/words.ts';
import type { Colors } from './findings/terminal.ts';
import { bulletList, escapeMarkdown, inlineCode, markdownTable, paragraphs } from './markdown-text.ts';
import { printable } from './printable.ts';

const RECENT = 10;
const OUTPUT_LINES = 25;

const outcomeOf = ({ failures }: AttemptStep): string =>
  [...new Set(failures.map(({ cause }) => cause))].join(', ') || 'passed';

const versionsOf = ({ versions }: AttemptReport): string =>
  Object.entries(versions)
    .map((entry) => entry.join(' '))
    .join(', ');

/** For a pull request: what was verified, what is gone, and how the change came about. */
export function renderAttemptMarkdown(report: AttemptReport): string {
  const { criteria, deletions, steps, stopped } = report;
  const rows = steps.map((step) => [
    step.role,
    step.command ? inlineCode(step.command) : '',
    `${step.seconds} s`,
    outcomeOf(step),
  ]);
  return paragraphs(
    stopped && `${escapeMarkdown(stopped)} A person needs to take this over.`,
    '### Acceptance criteria',
    bulletList(criteria.map(({ text, met }) => `${met ? 'Met' : 'Not shown'}: ${escapeMarkdown(text)}`)),
    deletions.length > 0 && `### Deletions to review\n\n${bulletList(deletions.map(escapeMarkdown))}`,
    '### How it was made',
    markdownTable(['Step', 'Command', 'Time', 'Outcome'], rows),
    `${report.seconds} s in all. Versions: ${escapeMarkdown(versionsOf(report))}.`,
  );
}

const lastLines = (output: string): string[] =>
  output
    .split(/\r?\n/)
    .slice(-OUTPUT_LINES)
    .map((line) => `  ${printable(line)}`);

function ending({ outcome, stopped, branch, pullRequest }: AttemptReport, colors: Colors): string {
  if (outcome === 'handed-over') return `${colors.red('Handed over to you.')} ${printable(stopped ?? '')}`;
  return `${colors.green('Repaired')}: ${pullRequest ?? `the change is on the branch ${branch}`}`;
}

export function renderAttemptText(report: AttemptReport, color: boolean): string {
  const colors = picocolors.createColors(color);
  const steps = report.steps.flatMap((step) => [
    `  ${step.role} (${step.seconds} s): ${outcomeOf(step)}`,
    ...step.failures.map(({ message }) => `    ${printable(message)}`),
  ]);
  const criteria = report.criteria.map(({ text, met }) => `  ${met ? 'met      ' : 'not shown'}  ${printable(text)}`);
  const deletions = report.deletions.map((line) => `  ${printable(line)}`);
  return paragraphs(
    [colors.bold(printable(report.task.title)), ...steps].join('\n'),
    [colors.bold('Acceptance criteria'), ...criteria].join('\n'),
    deletions.length > 0 && [colors.bold('Deletions to review'), ...deletions].join('\n'),
    report.output && [colors.bold('Last output'), ...lastLines(report.output)].join('\n'),
    ending(report, colors),
  );
}

export function renderAttemptHistory(reports: readonly PastAttempt[], tally: AttemptTally, color: boolean): string {
  const colors = picocolors.createColors(color);
  if (reports.length === 0) return 'No repair has been attempted yet.';
  const causes = Object.entries(tally.causes).map(([cause, tries]) => printable(`${cause}: ${tries}`));
  const recent = reports
    .slice(-RECENT)
    .map(({ startedAt, outcome, task }) => printable(`${dayOf(startedAt)} ${outcome}: ${task.title}`));
  return paragraphs(
    `${count(tally.attempts, 'attempt')}, ${tally.repaired} repaired.`,
    causes.length > 0 && `${colors.bold('Failed tries by cause')}\n${bulletList(causes)}`,
    `${colors.bold('Latest')}\n${bulletList(recent.reverse())}`,
  );
}
