import type { Settings } from '../../config/schema.ts';
import type { Proposal } from '../../model/change.ts';
import { hashOf } from '../../model/hash.ts';
import { parseBranchName } from '../../refactors/branch-name.ts';
import { readPullLedger } from '../../store/pull-records.ts';
import type { State } from '../../store/state-branch.ts';
import type { Repository } from '../../workspace/git.ts';
import { isFreeToMove, listOwnBranches, moveOwnBranch } from '../../workspace/own-branches.ts';
import type { Outlet } from './outlet.ts';

/**
 * Points a local branch at each proposal, and returns those that got one. With `prune`, the branches of refactors that
 * are no longer proposed go. A branch that a person committed to or has checked out stays as it is.
 */
export async function setLocalBranches(
  repository: Repository,
  proposals: readonly Proposal[],
  prune: boolean,
): Promise<Proposal[]> {
  const wanted = new Set(proposals.map(({ branch }) => branch));
  for (const branch of prune ? (await listOwnBranches(repository)).keys() : []) {
    if (parseBranchName(branch) && !wanted.has(branch)) await moveOwnBranch(repository, branch, undefined);
  }
  const made: Proposal[] = [];
  for (const proposal of proposals) {
    if (await moveOwnBranch(repository, proposal.branch, proposal.commit)) made.push(proposal);
  }
  return made;
}

async function readBranches(repository: Repository): Promise<{ held: Set<string>; hash: string }> {
  const tips = await listOwnBranches(repository);
  const held = new Set<string>();
  for (const [branch, tip] of tips) if (!(await isFreeToMove(repository, branch, tip))) held.add(branch);
  return { held, hash: hashOf([...tips], [...held]) };
}

/** A run without `--publish` leaves as many branches as a publishing one would open on its first night. */
export async function openLocalOutlet(
  repository: Repository,
  state: State,
  { maxNew, maxOpen }: Settings['pullRequests'],
): Promise<Outlet> {
  const [{ pulls: records }, { held, hash }] = await Promise.all([readPullLedger(state), readBranches(repository)]);
  const limit = Math.min(maxNew, maxOpen);
  return {
    records,
    outputs: hashOf(hash, records),
    hasFreeSlot: false,
    claimants: [],
    room: async () => ({ limit, refresh: [], skip: held, underway: new Set(), busyFiles: new Map() }),
    async deliver({ proposals, analysis }) {
      const made = await setLocalBranches(repository, proposals, analysis !== undefined);
      const outputs = hashOf((await readBranches(repository)).hash, records);
      return { made, waiting: [], pulls: [], outputs, show: async () => undefined };
    },
  };
}
