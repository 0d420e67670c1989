import picocolors from 'picocolors';
import type { Check } from '../../model/change.ts';
import { groupBy } from '../../model/collections.ts';
import { totalDebt } from '../../model/debt.ts';
import { diagnosticText } from '../../model/finding.ts';
import type { NightReport, PullReport } from '../../model/night.ts';
import { signed } from '../../model/trend.ts';
import { count, listOf, shortCommit } from '../../model/words.ts';
import { diagnosticsOf, groupsOf, placeText, summaryOf } from '../findings/overview.ts';
import { heading, type Colors } from '../findings/terminal.ts';
import { printable } from '../printable.ts';
import { inColumns } from '../text-table.ts';
import { CHECK_OUTCOMES } from './pull-request.ts';

const WORST_RULES = 5;
const WAITING_REASONS = 4;

const PULL_ACTIONS: Record<PullReport['action'], string> = {
  opened: 'opened',
  refreshed: 'refreshed',
  kept: 'still open',
  'taken-over': 'left to a person',
  withdrawn: 'closed',
  merged: 'merged',
};

function headline({ score, change, commit, unchanged }: NightReport, colors: Colors): string[] {
  const at = shortCommit(commit);
  if (!score) return [colors.red(`The scan of ${at} is incomplete, so there is no score and nothing was changed.`)];
  const trend = change
    ? ` ${change.value === 0 ? 'No change' : signed(change.value)} since ${shortCommit(change.since.commit)}.`
    : '';
  return [
    `${colors.bold(`Grade ${score.grade}`)}: ${score.value.toFixed(1)} of 100 at ${at}, debt ${score.debt}.${trend}`,
    ...(unchanged
      ? ['Nothing has changed since the last run, so its scan and checks stand. --force repeats them.']
      : []),
  ];
}

/** One finding of each rule: errors first, then the rules with the most debt. */
function worstFindings({ findings = [] }: NightReport, colors: Colors): string[] {
  return groupsOf(findings, true)
    .map((group) => ({ ...group, debt: totalDebt(group.shown) }))
    .sort((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error') || b.debt - a.debt)
    .slice(0, WORST_RULES)
    .flatMap(({ rule, severity, total, shown: [worst] }) => [
      `${heading(rule, severity, colors)} ${colors.dim(`(${total})`)} ${printable(placeText({ file: worst!.file, line: worst!.line }))}`,
      `  ${printable(worst!.message)}`,
    ]);
}

function checkLine({ name, outcome, together, note }: Check): string {
  const line = `${CHECK_OUTCOMES[outcome]}: ${name}${together ? ', on all branches together' : ''}`;
  return printable(note && outcome !== 'passed' ? `${line}. ${note}` : line);
}

/** A night's branches mostly meet the same checks, which are then listed once. */
function branchLines({ branches }: NightReport, colors: Colors): string[] {
  let listed = '';
  return branches.flatMap(({ branch, title, files, added, removed, checks, verified }) => {
    const lines = checks.map((check) => `    ${colors.dim(checkLine(check))}`);
    const isRepeat = lines.join() === listed;
    listed = lines.join();
    const verdict = verified ? colors.green('Verified') : colors.yellow('Not fully verified');
    return [
      colors.cyan(branch),
      `  ${printable(title)} ${colors.dim(`(${count(files, 'file')}, +${added} −${removed})`)}`,
      ...(isRepeat ? [`  ${verdict}, as above.`] : [`  ${verdict}:`, ...lines]),
    ];
  });
}

function waitingLines({ waiting }: NightReport): string[] {
  const groups = [...groupBy(waiting, ({ reason }) => reason)].sort(([, a], [, b]) => b.length - a.length);
  const others = groups.slice(WAITING_REASONS).flatMap(([, changes]) => changes);
  return [
    ...groups
      .slice(0, WAITING_REASONS)
      .map(([reason, { length }]) => `${count(length, 'change')}: ${printable(reason)}`),
    ...(others.length > 0 ? [`${others.length} more, for other reasons; --format json lists them.`] : []),
  ];
}

function gitHubLines({ pulls, dashboard }: NightReport): string[] {
  return [
    ...pulls.map(({ url, action }) => `${url} ${PULL_ACTIONS[action]}`),
    ...(dashboard ? [`${dashboard} dashboard`] : []),
  ];
}

function gapLines({ gaps }: NightReport): string[] {
  if (!gaps?.open) return [];
  const late = [gaps.breached > 0 && `${gaps.breached} breached`, gaps.atRisk > 0 && `${gaps.atRisk} at risk`];
  return [`${listOf([`${gaps.open} open`, ...late.filter((part) => part !== false)])}.`];
}

function noteLines(report: NightReport): string[] {
  const { shown, more } = diagnosticsOf(report);
  return [...shown.map((note) => printable(diagnosticText(note))), ...(more > 0 ? [`${more} more.`] : [])];
}

function nextSteps(report: NightReport): string[] {
  const { complete, published, branches, waiting, findings, accepted, gaps } = report;
  const [first] = branches;
  const steps: [unknown, string, string][] = [
    [!complete, 'entropy run', 'again, once a fix for the above is committed'],
    [first && !published, `git show ${first?.branch}`, 'review a change; git merge takes it'],
    [first && !published, 'entropy run --publish', 'open pull requests, with GITHUB_TOKEN set'],
    [!first && waiting.length > 0, 'entropy fix --dry-run', 'try the waiting changes now'],
    [findings?.length !== 0, 'entropy scan', 'every finding, with its fix'],
    [findings?.length === 0 && accepted?.length, 'entropy report', 'the accepted findings, each with its fix'],
    [gaps?.open, `entropy gap list${published ? ' --publish' : ''}`, 'the gaps and their due dates'],
  ];
  const wanted = steps.filter(([when]) => when);
  return inColumns(wanted.map(([, command, purpose]) => [command, `# ${purpose}`]));
}

export function renderNight(report: NightReport, color: boolean): string {
  const colors = picocolors.createColors(color);
  const { complete, findings, accepted = [] } = report;
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? ['', colors.bold(title), ...lines.map((line) => `  ${line}`)] : [];
  const made = branchLines(report, colors);
  return [
    ...headline(report, colors),
    ...(findings && complete ? [summaryOf({ version: 1, complete, findings, accepted, diagnostics: [] })] : []),
    ...section('Worst findings', worstFindings(report, colors)),
    ...section('Branches', made.length === 0 && complete ? ['None.'] : made),
    ...section('Waiting', waitingLines(report)),
    ...section('On GitHub', gitHubLines(report)),
    ...section('Harness gaps', gapLines(report)),
    ...section('Notes', noteLines(report)),
    ...section('Next', nextSteps(report)),
  ].join('\n');
}
