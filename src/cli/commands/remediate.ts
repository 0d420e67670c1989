import { Option, type Command } from 'commander';
import type { Request } from '../../jobs/remediate/request.ts';
import { UserError } from '../../model/errors.ts';
import { tallyAttempts, type AttemptReport } from '../../model/remediation.ts';
import { renderAttemptHistory, renderAttemptText } from '../../reports/remediation.ts';
import { openRepository, type Repository } from '../../workspace/git.ts';
import { connect } from '../connect.ts';
import { addExamples, formatOption, pullOption } from '../options.ts';
import { print, printJson, wantsColor, withProgress } from '../output.ts';

interface Flags extends Request {
  finding?: string;
  gap?: string;
  pr?: number;
  history?: boolean;
  publish?: boolean;
  format: string;
}

async function attempt(repository: Repository, flags: Flags): Promise<AttemptReport | { stopped: string }> {
  const { finding, gap, pr, publish } = flags;
  if (pr) {
    const { remediatePull } = await import('../../jobs/remediate/on-pull.ts');
    return remediatePull(repository, await connect(repository), pr, flags);
  }
  const subject = finding ? { finding } : gap && { gap };
  if (!subject) throw new UserError('Say what to repair: --finding FINGERPRINT, --gap ID or --pr N.');
  const { remediateOnBranch } = await import('../../jobs/remediate/on-branch.ts');
  return remediateOnBranch(repository, subject, flags, publish ? await connect(repository) : undefined);
}

async function showHistory(repository: Repository, { format }: Flags): Promise<void> {
  const { readAttempts } = await import('../../store/attempts.ts');
  const { openState } = await import('../../store/state-branch.ts');
  const reports = await readAttempts(await openState(repository));
  const tally = tallyAttempts(reports);
  if (format === 'json') printJson({ version: 1, ...tally, reports });
  else print(renderAttemptHistory(reports, tally, wantsColor()));
}

async function remediate(flags: Flags): Promise<void> {
  const repository = await openRepository('.');
  if (flags.history) return showHistory(repository, flags);
  const result = await withProgress((progress) => attempt(repository, { ...flags, progress }));
  const report = 'steps' in result ? result : undefined;
  if (flags.format === 'json') printJson(report ?? { version: 1, outcome: 'not-started', ...result });
  else print(report ? renderAttemptText(report, wantsColor()) : result.stopped!);
  if (report?.outcome !== 'repaired') process.exitCode = 1;
}

export function define(command: Command): void {
  command
    .addOption(new Option('--finding <fingerprint>', 'repair a finding of the last commit').conflicts(['gap', 'pr']))
    .addOption(new Option('--gap <id>', 'add a failing case for a harness gap, then fix it').conflicts('pr'))
    .addOption(pullOption("answer the review agent's findings on a pull request's head"))
    .option('--agent <command>', 'the coding agent, run in a worktree with the task on stdin')
    .option('--plan', 'plan first, and stop if the plan has open questions')
    .option('--reviewer <command>', 'an agent that judges the finished diff')
    .option('--note <text>', "add to the task, as when answering a plan's questions")
    .option('--allow <glob...>', 'further paths that the agent may change')
    .option('--check <command>', 'with --gap, the command that runs the case ({file} stands for its path)')
    .option('--publish', 'open a pull request or, with --pr, push to it; with --gap, read the gap from GitHub')
    .addOption(
      new Option('--history', 'list past attempts and tally why they failed').conflicts([
        'finding',
        'gap',
        'pr',
        'publish',
      ]),
    )
    .addOption(formatOption(['text', 'json']))
    .action(remediate);
  addExamples(
    command,
    'entropy remediate --finding 3fa9c1d2 --agent ./scripts/agent.sh',
    'entropy remediate --gap G-3fa9c1 --plan',
    'entropy remediate --pr 12 --publish',
  );
}
