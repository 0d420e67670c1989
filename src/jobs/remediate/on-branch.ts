import type { Settings } from '../../config/schema.ts';
import type { GitHub } from '../../github/client.ts';
import { UserError } from '../../model/errors.ts';
import { isPublishable } from '../../model/finding.ts';
import type { AttemptReport } from '../../model/remediation.ts';
import { everyFinding } from '../../model/scan-result.ts';
import type { Analysis } from '../../scanners/scan.ts';
import { keepAttempt } from '../../store/attempts.ts';
import { openState, type State } from '../../store/state-branch.ts';
import { resolveCommit, type Repository } from '../../workspace/git.ts';
import { moveOwnBranch } from '../../workspace/own-branches.ts';
import { loadSettings } from '../../workspace/settings.ts';
import { workingTree } from '../../workspace/tree.ts';
import { checkFor } from '../gaps/proof/prove-merged.ts';
import { findGap, openGapDesk } from '../gaps/desk.ts';
import { findBase } from '../pulls/base.ts';
import { publishProposal } from '../pulls/publish-one.ts';
import { attemptTask, type Attempt, type AttemptOptions } from './attempt.ts';
import { settingsFor, undelivered, withNote, type Request } from './request.ts';
import { findingTask, gapTask, type Task } from './task.ts';

const SHORTEST_FINGERPRINT = 6;

function taskOfFinding({ project, result }: Analysis, typed: string): Task {
  const start = typed.trim().toLowerCase();
  const [finding, ...others] = everyFinding(result).filter(
    ({ fingerprint }) => start.length >= SHORTEST_FINGERPRINT && fingerprint.startsWith(start),
  );
  if (!finding) {
    const cause = result.complete
      ? 'Commit the code first; "entropy scan --format json" lists them.'
      : 'Its scan is incomplete.';
    throw new UserError(`The last commit has no finding with the fingerprint "${typed}". ${cause}`);
  }
  if (others.length > 0) throw new UserError(`Several fingerprints start with "${typed}". Give more of it.`);
  if (!isPublishable(finding)) {
    throw new UserError(
      `${finding.rule} is not handed to an agent: the diff would publish what it removes. ${finding.fix}`,
    );
  }
  return findingTask(project, finding);
}

async function gapTaskMaker(
  repository: Repository,
  typed: string,
  options: { github?: GitHub; state: State; settings: Settings },
): Promise<AttemptOptions['taskOf']> {
  const gap = await findGap(await openGapDesk(repository, options), typed);
  if (gap.state === 'closed') throw new UserError(`Gap ${gap.id} is closed. Reopen it first.`);
  return async ({ project }) => {
    if (await checkFor(project, [...project.modules.keys()])) return gapTask(project, gap);
    throw new UserError('A gap needs a command that runs its case. Give --check, or set gaps.check or a test script.');
  };
}

/** Points the task's local branch at the repaired commit. */
export async function leaveOnBranch(repository: Repository, { report, proposal }: Attempt): Promise<AttemptReport> {
  if (!proposal) return report;
  const { branch, commit } = proposal;
  if (await moveOwnBranch(repository, branch, commit)) return { ...report, branch };
  return undelivered(report, `${branch} holds a person's work or is checked out. The change is commit ${commit}.`);
}

/** Repairs a finding or a gap on a branch of its own. With `github`, that branch gets a pull request. */
export async function remediateOnBranch(
  repository: Repository,
  subject: { finding: string } | { gap: string },
  request: Request,
  github?: GitHub,
): Promise<AttemptReport> {
  const head = await resolveCommit(repository.root, 'HEAD');
  const settings = settingsFor(await loadSettings(await workingTree(repository)), request);
  const base = github ? (await findBase(repository, github, settings.pullRequests)).base : head;
  const state = await openState(repository, github?.remote(repository));
  const makeTask =
    'gap' in subject
      ? await gapTaskMaker(repository, subject.gap, { github, state, settings })
      : (analysis: Analysis) => taskOfFinding(analysis, subject.finding);
  const taskOf = async (analysis: Analysis): Promise<Task> => withNote(await makeTask(analysis), request);
  const attempt = await attemptTask({ repository, base, settings, taskOf, progress: request.progress });
  let report = await leaveOnBranch(repository, attempt);
  try {
    const pull = github && report.branch && (await publishProposal(repository, github, attempt.proposal!, settings));
    if (pull) report.pullRequest = pull.url;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    report = undelivered(report, error.message);
  } finally {
    await keepAttempt(state, report);
  }
  return report;
}
