import { setTimeout } from 'node:timers/promises';
import { sourceOf } from '../../config/risk-contract.ts';
import { listChecks } from '../../github/checks.ts';
import { getPull, mergePull, type Pull, type PullDetails } from '../../github/pulls.ts';
import { listReviews } from '../../github/reviews.ts';
import { GATE_CHECKS } from '../../model/gate.ts';
import { judgeApproval, judgeCheck } from '../../model/review.ts';
import { tierOf } from '../../model/risk.ts';
import { verifyCommit } from '../../refactors/verify/verify-commit.ts';
import type { Analysis } from '../../scanners/scan.ts';
import { loadRiskPolicy, type LoadedPolicy } from '../../workspace/risk-policy.ts';
import { commitTree } from '../../workspace/tree.ts';
import { isCurrent, type Change, type Mark, type OwnPull, type PullDesk } from './desk.ts';

const MERGE_STATE_POLLS = 4;

async function policyOf({ repository, base }: PullDesk): Promise<LoadedPolicy> {
  return loadRiskPolicy(await commitTree(repository, base));
}

/** The settings name its kind, and every file is in the lowest risk tier. */
async function isAllowed(desk: PullDesk, { kind, files }: Mark): Promise<boolean> {
  if (!desk.settings.autoMerge.some((named) => named === kind)) return false;
  const policy = await policyOf(desk);
  return tierOf(policy, files) === policy.tiers.at(-1);
}

/** Marks a change as merging by itself if it may, once every check has passed on its commit alone. */
export async function proveForAutoMerge(
  desk: PullDesk,
  own: readonly OwnPull[],
  analysis: Analysis,
  change: Change,
): Promise<Change> {
  const { proposal, mark } = change;
  if (!proposal.verified || !(await isAllowed(desk, mark))) return change;
  const proven = { ...mark, mergesItself: true };
  const provenBefore = own.some((pull) => pull.mark.mergesItself && isCurrent(pull, change));
  if (provenBefore || !proposal.checks.some(({ together }) => together)) return { proposal, mark: proven };
  const { base, commit, findings: fixes } = proposal;
  const { checks, passed, verified } = await verifyCommit(analysis, {
    base,
    commit,
    fixes,
    dependenciesFrom: desk.repository,
  });
  // It may need another of the night's changes. The body shows that, and a draft cannot be merged by mistake.
  const sound = passed && verified;
  return { proposal: { ...proposal, checks, verified: sound }, mark: sound ? proven : { ...mark, verified: false } };
}

/** GitHub works out whether a pull request can merge only once it is asked. */
async function settledPull({ github }: PullDesk, number: number): Promise<PullDetails | undefined> {
  for (let poll = 1; ; poll++) {
    const pull = await getPull(github, number);
    if (pull?.mergeState !== 'unknown' || poll === MERGE_STATE_POLLS) return pull;
    await setTimeout(2000 * poll);
  }
}

/** Where a repository has a risk contract, our pull requests pass its gate like any other. */
async function passesGate(desk: PullDesk, { head }: Pull): Promise<boolean> {
  const { written, contract } = await policyOf(desk);
  if (!written) return true;
  const expected = { name: GATE_CHECKS.merge, ...sourceOf(contract, GATE_CHECKS.merge) };
  return judgeCheck(expected, await listChecks(desk.github, head), head).state === 'success';
}

/** Merges a proven pull request unless a check, a reviewer or the gate stands in the way. */
export async function mergeIfReady(desk: PullDesk, { pull: { number }, mark }: OwnPull): Promise<boolean> {
  const pull = await settledPull(desk, number);
  if (pull?.state !== 'open' || pull.draft || pull.mergeState !== 'clean' || pull.head !== mark.commit) return false;
  const approval = judgeApproval(await listReviews(desk.github, number), pull.head, pull.author);
  if (approval.state === 'changes-requested' || !(await passesGate(desk, pull))) return false;
  // A commit that arrived since our scan may use what this removes. That goes for our own last merge too.
  if ((await desk.github.remote(desk.repository).fetchBranch(desk.baseBranch)) !== desk.base) return false;
  return mergePull(desk.github, number, mark.commit);
}
