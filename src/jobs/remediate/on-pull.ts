import { z } from 'zod';
import type { Settings } from '../../config/schema.ts';
import type { GitHub } from '../../github/client.ts';
import { commentOnce } from '../../github/comments.ts';
import { defineMarker } from '../../github/markers.ts';
import { UserError } from '../../model/errors.ts';
import { listOf, shortCommit } from '../../model/words.ts';
import type { AttemptReport } from '../../model/remediation.ts';
import type { ReviewFinding } from '../../model/review.ts';
import { paragraphs } from '../../reports/markdown-text.ts';
import { renderAttemptMarkdown } from '../../reports/remediation.ts';
import { keepAttempt } from '../../store/attempts.ts';
import { openState } from '../../store/state-branch.ts';
import { git, type Repository } from '../../workspace/git.ts';
import { OUR_AUTHOR } from '../../workspace/own-branches.ts';
import { CONTRACT_FILE } from '../../workspace/risk-policy.ts';
import { loadSettings } from '../../workspace/settings.ts';
import { fetchPull, whatMoved, type OpenPull } from '../gate/pull-request.ts';
import { readAgentReview } from '../gate/review-agent.ts';
import { attemptTask } from './attempt.ts';
import { leaveOnBranch } from './on-branch.ts';
import { settingsFor, undelivered, withNote, type Request } from './request.ts';
import { reviewTask } from './task.ts';

const attemptMarker = defineMarker('remediation', { startedAt: z.string() });

/** A review agent and a coding agent could otherwise answer one another for ever. */
const MAX_ROUNDS = 3;

/** Why we leave this pull request to a person, if we do. */
async function obstacleTo({ github, pull, change }: OpenPull, { remediate }: Settings): Promise<string | undefined> {
  if (pull.fromFork) return 'It comes from a fork, whose code no agent is given and to which nothing is pushed.';
  if (pull.branch === (await github.details()).defaultBranch) return 'Its head is the default branch.';
  const commands = [remediate.agent, remediate.planner, remediate.versionCommand].join(' ');
  const steering = change.files.filter((file) => change.policy.guards(file) || commands.includes(file));
  if (steering.length > 0) return `It changes ${listOf(steering)}, which could steer the agent or the gate.`;
  const range = [`--max-count=${MAX_ROUNDS}`, `${change.start}..${change.head}`, '--'];
  const committers = await git(change.repository.root, ['log', '--no-show-signature', '--format=%ce', ...range]);
  const ours = committers.split('\n').filter((email) => email === OUR_AUTHOR.email);
  return ours.length < MAX_ROUNDS
    ? undefined
    : `Its last ${MAX_ROUNDS} commits are ours, and the review still objects.`;
}

async function findingsOf(open: OpenPull): Promise<ReviewFinding[]> {
  const agent = open.change.policy.contract.reviewAgent;
  if (!agent) throw new UserError(`The base names no review agent. Set reviewAgent in ${CONTRACT_FILE}.`);
  return (await readAgentReview(open, agent)).findings;
}

async function push(open: OpenPull, report: AttemptReport): Promise<AttemptReport> {
  const { github, pull, change } = open;
  const moved = await whatMoved(open);
  if (!moved && (await github.remote(change.repository).push(pull.branch, report.commit, pull.head))) {
    return { ...report, pullRequest: pull.url };
  }
  return undelivered(report, `${moved ?? 'The head moved'} while the agent worked, so nothing was pushed.`);
}

/** Repairs what the review agent found in a pull request's head. Returns a sentence when no agent is started. */
export async function remediatePull(
  repository: Repository,
  github: GitHub,
  number: number,
  request: Request & { publish?: boolean },
): Promise<AttemptReport | { stopped: string }> {
  const open = await fetchPull(repository, github, number);
  const { head, files, trees } = open.change;
  // The agent's command line is run as it stands, so it must not come from the pull request.
  const settings = settingsFor(await loadSettings(trees.base), request);
  const findings = await findingsOf(open);
  const obstacle =
    findings.length > 0 ? await obstacleTo(open, settings) : `It has no open review finding on ${shortCommit(head)}.`;
  if (obstacle) return { stopped: `Pull request ${number} is left as it is. ${obstacle}` };

  const state = await openState(repository, request.publish ? github.remote(repository) : undefined);
  const attempt = await attemptTask({
    repository,
    base: head,
    settings,
    progress: request.progress,
    taskOf: ({ project }) => withNote(reviewTask(project, number, findings, files), request),
  });
  const report =
    request.publish && attempt.proposal ? await push(open, attempt.report) : await leaveOnBranch(repository, attempt);
  await keepAttempt(state, report);
  if (!request.publish) return report;
  const outcome = report.pullRequest
    ? `A coding agent answered the review of ${shortCommit(head)} with ${report.commit}, which now meets the gate.`
    : `A coding agent could not answer the review of ${shortCommit(head)}.`;
  const text = paragraphs(outcome, renderAttemptMarkdown(report));
  await commentOnce(github, number, attemptMarker.write({ startedAt: report.startedAt }, text));
  return report;
}
