import { z } from 'zod';
import type { ReviewAgent } from '../../config/risk-contract.ts';
import { listChecks } from '../../github/checks.ts';
import { createComment, listComments } from '../../github/comments.ts';
import { AccessError } from '../../github/errors.ts';
import { defineMarker } from '../../github/markers.ts';
import { listOpenThreads, listReviews, resolveThread } from '../../github/reviews.ts';
import { isAwaited, isSaidBy, judgeCheck, onlyBotsSpoke, openFindings, withoutBot } from '../../model/review.ts';
import type { CheckVerdict, ReviewFinding, Thread } from '../../model/review.ts';
import { count, listOf, shortCommit } from '../../model/words.ts';
import type { Preflight } from './preflight.ts';
import { waitFor, whatMoved, type OpenPull } from './pull-request.ts';
import type { GateOptions } from './requirements.ts';

const rerunMarker = defineMarker('review-rerun', { commit: z.string() });

const MAX_QUOTE = 200;

export interface AgentReview {
  check: CheckVerdict;
  findings: ReviewFinding[];
  threads: Thread[];
}

async function readCheck({ github, pull }: OpenPull, agent: ReviewAgent): Promise<CheckVerdict> {
  const expected = { name: agent.checkName, app: agent.app ?? agent.login };
  return judgeCheck(expected, await listChecks(github, pull.head), pull.head);
}

/** The check is read first: an agent comments before it ends its check, so no comment of an ended one is missed. */
export async function readAgentReview(open: OpenPull, agent: ReviewAgent): Promise<AgentReview> {
  const { github, pull } = open;
  const check = await readCheck(open, agent);
  const [reviews, threads] = await Promise.all([
    listReviews(github, pull.number),
    listOpenThreads(github, pull.number),
  ]);
  return { check, threads, findings: openFindings(agent.login, { reviews, threads }, pull.head) };
}

/** Returns false when we have asked for this head before. */
async function askForReview({ github, pull }: OpenPull, agent: ReviewAgent): Promise<boolean> {
  const [comments, login] = await Promise.all([listComments(github, pull.number), github.login()]);
  if (comments.some((comment) => rerunMarker.read(comment, login)?.commit === pull.head)) return false;
  const request = agent.rerunComment ?? `@${withoutBot(agent.login)} please review again.`;
  await createComment(github, pull.number, rerunMarker.write({ commit: pull.head }, `${request}\n\nsha:${pull.head}`));
  return true;
}

const isClean = ({ check, findings }: AgentReview): boolean => check.state === 'success' && findings.length === 0;

async function awaitReview(open: OpenPull, agent: ReviewAgent, publish: boolean): Promise<AgentReview> {
  const first = await readAgentReview(open, agent);
  const { state } = first.check;
  if (state === 'success' || first.findings.length > 0) return first;
  const asked = publish && state !== 'pending' && !(await whatMoved(open)) && (await askForReview(open, agent));
  const isSettled = (check: CheckVerdict): boolean => !isAwaited(check) && !(asked && check.state === state);
  if (isSettled(first.check)) return first;
  await waitFor(open, agent.timeoutMinutes, () => readCheck(open, agent), isSettled);
  const last = await readAgentReview(open, agent);
  // A review that began and never ended needs a new start too.
  if (publish && last.check.state === 'pending' && !(await whatMoved(open))) await askForReview(open, agent);
  return last;
}

function refusals({ check, findings }: AgentReview, agent: ReviewAgent, head: string): string[] {
  const reasons = findings.map(({ file, line, text }) => {
    const place = file ? ` at ${file}:${line}` : '';
    return `${agent.login} has an open finding${place}: ${text.replace(/\s+/g, ' ').slice(0, MAX_QUOTE)}`;
  });
  if (check.state === 'success') return reasons;
  const outcome = isAwaited(check)
    ? `is still ${check.state} after ${agent.timeoutMinutes} min`
    : `ended as ${check.state}`;
  return [`The review "${check.name}" of ${shortCommit(head)} ${outcome}. ${check.note ?? ''}`.trim(), ...reasons];
}

/** A clean review of this head supersedes what bots said earlier. What a person said is theirs to resolve. */
async function resolveBotThreads(open: OpenPull, threads: readonly Thread[]): Promise<Partial<Preflight>> {
  let resolvedThreads = 0;
  try {
    for (const thread of threads.filter(onlyBotsSpoke)) {
      if (await whatMoved(open)) break;
      if (await resolveThread(open.github, thread, onlyBotsSpoke)) resolvedThreads++;
    }
  } catch (error) {
    if (!(error instanceof AccessError)) throw error;
    return { resolvedThreads, notes: [error.message] };
  }
  const notes = resolvedThreads > 0 ? [`Resolved ${count(resolvedThreads, 'thread')} in which only bots spoke.`] : [];
  return { resolvedThreads, notes };
}

/** Waits for the agent's review of this head, tidies the threads after a clean one, and judges what is left. */
export async function judgeReviewAgent(
  open: OpenPull,
  { merge, publish = false, progress }: GateOptions & { publish?: boolean },
): Promise<Partial<Preflight>[]> {
  const { policy, tier, head } = open.change;
  const agent = policy.contract.reviewAgent;
  if (!agent || !tier.requireReviewAgent) return [];
  progress?.(`Waiting for ${agent.login}`);
  let review = await awaitReview(open, agent, publish);
  const tidied = publish && isClean(review) ? await resolveBotThreads(open, review.threads) : {};
  if (tidied.resolvedThreads) review = await readAgentReview(open, agent);
  const steps = [tidied, { checks: [review.check], reasons: refusals(review, agent, head) }];
  const disputed = review.threads.filter(
    (thread) => !onlyBotsSpoke(thread) && thread.comments.some(isSaidBy(agent.login)),
  );
  if (!isClean(review) || disputed.length === 0) return steps;
  const places = listOf(disputed.map(({ file, line }) => `${file}:${line}`));
  const left = [`A person spoke in the review thread at ${places}, so a person must resolve it before the merge.`];
  return [...steps, merge ? { reasons: left } : { notes: left }];
}
