import type { Settings } from '../../config/schema.ts';
import { hashOf } from '../../model/hash.ts';
import type { AttemptStep, Failure } from '../../model/remediation.ts';
import type { RiskPolicy } from '../../model/risk.ts';
import { changedFiles, commitOnto, snapshot } from '../../refactors/commits.ts';
import type { Trial } from '../../refactors/verify/trial.ts';
import { commitTree } from '../../workspace/tree.ts';
import { agentFailure, runAgent, withOwnRepository } from './agent.ts';
import { brokenRules } from './diff-rules.ts';
import { promptFor, type Briefing, type Turn } from './prompt.ts';
import type { Scope } from './task.ts';

/** The task is given up, and goes to a person. */
export class HandOver extends Error {
  override name = 'HandOver';
}

/** Where agents work on one task, and the record of what they did. */
export interface Workshop {
  base: string;
  /** The agents' worktree. Nothing is verified in it, since an agent can alter its ignored files and packages. */
  desk: Trial;
  settings: Settings;
  policy: RiskPolicy;
  briefing: Briefing;
  steps: AttemptStep[];
  /** In milliseconds since 1970. */
  deadline: number;
}

/** Times `work` and keeps its failures for the report. */
export async function recordStep(
  steps: AttemptStep[],
  { role, command }: Pick<AttemptStep, 'role' | 'command'>,
  work: () => Promise<Failure[]>,
): Promise<Failure[]> {
  const started = new Date();
  const failures = await work();
  steps.push({
    role,
    command,
    startedAt: started.toISOString(),
    seconds: secondsSince(started),
    failures,
  });
  return failures;
}

export const secondsSince = (start: Date): number => Math.round((Date.now() - start.getTime()) / 100) / 10;

/** One run of an agent, within the time that is left. */
export async function ask(
  shop: Workshop,
  cwd: string,
  command: string,
  turn: Turn,
): Promise<{ answer: string; failures: Failure[] }> {
  const { settings } = shop;
  const timeoutSeconds = Math.min(settings.remediate.timeoutSeconds, (shop.deadline - Date.now()) / 1000);
  if (timeoutSeconds <= 0) throw new HandOver("The night's time for repairs ran out.");
  shop.desk.progress(`Running the ${turn.role}`);
  const call = { role: turn.role, command, prompt: promptFor(shop.briefing, turn), settings, timeoutSeconds };
  const result = await runAgent(cwd, call);
  return { answer: result.stdout, failures: [agentFailure(result, call) ?? []].flat() };
}

/** Lets an agent work on the files of the tree `from`, and returns the tree that it leaves. */
export async function askAtDesk(
  shop: Workshop,
  from: string,
  command: string,
  turn: Turn,
): Promise<{ answer: string; failures: Failure[]; tree: string }> {
  const { checkout } = shop.desk;
  await shop.desk.show(from);
  const commit = await commitOnto(checkout, shop.base, `${from}^{tree}`, 'The work so far');
  const result = await withOwnRepository(checkout, commit, () => ask(shop, checkout.root, command, turn));
  return { ...result, tree: await snapshot(checkout) };
}

export interface Assignment {
  role: 'tester' | 'implementer';
  command: string;
  /** The tree to start from. */
  start: string;
  scope: Scope;
  cases?: string[];
  /** Our own verification of a tree that broke no rule. */
  verify(tree: string): Promise<Failure[]>;
  /** A last word on a tree that passed, recorded as a step of its own. */
  review?(tree: string): Promise<Failure[]>;
}

async function judgeDiff(shop: Workshop, { start, scope }: Assignment, tree: string): Promise<Failure[]> {
  const { checkout } = shop.desk;
  const [before, after, files, whole] = await Promise.all([
    commitTree(checkout, start),
    commitTree(checkout, tree),
    changedFiles(checkout, start, tree),
    changedFiles(checkout, shop.base, tree),
  ]);
  const rules = { task: shop.briefing.task, scope, policy: shop.policy, settings: shop.settings.remediate };
  return brokenRules({ before, after, files, whole }, rules);
}

/** Edits that broke a rule are thrown away. Those that only failed a check are worth building on. */
async function tryOnce(
  shop: Workshop,
  job: Assignment,
  from: string,
  turn: Turn,
): Promise<Turn & { tree: string; failures: Failure[] }> {
  let tree = from;
  let undone = true;
  let failures = await recordStep(shop.steps, job, async () => {
    const left = await askAtDesk(shop, from, job.command, turn);
    tree = left.tree;
    const broken = left.failures.length > 0 ? left.failures : await judgeDiff(shop, job, tree);
    undone = broken.length > 0;
    return undone ? broken : job.verify(tree);
  });
  if (failures.length === 0 && job.review) failures = await job.review(tree);
  return { ...turn, tree, failures, undone };
}

/** Times, addresses and temporary names differ between two runs that fail alike. */
const signatureOf = (failures: readonly Failure[]): string =>
  hashOf(
    failures.map(({ message, detail = '' }) => [
      message,
      detail.replace(/\d+\.\d+|\d+ ?m?s\b|\d+:\d+(:\d+)?|[\da-f]{8,}/g, ''),
    ]),
  );

/** Has one role edit until its tree passes, sending each failure back. Returns that tree. */
export async function untilItPasses(shop: Workshop, job: Assignment): Promise<string> {
  const { attempts } = shop.settings.remediate;
  const seen = new Set<string>();
  let from = job.start;
  let turn: Turn = { role: job.role, scope: job.scope, cases: job.cases };
  for (let attempt = 1; attempt <= attempts; attempt++) {
    const { tree, ...outcome } = await tryOnce(shop, job, from, turn);
    const { failures } = outcome;
    if (failures.length === 0) return tree;
    if (failures.some(({ cause }) => cause === 'timed-out')) throw new HandOver('An agent ran out of time.');
    const marks = [tree, signatureOf(failures)];
    if (marks.some((mark) => seen.has(mark))) throw new HandOver(`The ${job.role} made no progress.`);
    for (const mark of marks) seen.add(mark);
    from = outcome.undone ? job.start : tree;
    turn = outcome;
  }
  throw new HandOver(`The ${job.role} used up its tries (${attempts}).`);
}
