import type { Settings } from '../../config/schema.ts';
import type { GitHub } from '../../github/client.ts';
import type { Proposal } from '../../model/change.ts';
import { UserError } from '../../model/errors.ts';
import type { PullReport } from '../../model/night.ts';
import { openState } from '../../store/state-branch.ts';
import type { Repository } from '../../workspace/git.ts';
import { applyPlan } from './apply.ts';
import { findBase } from './base.ts';
import { toChange } from './desk.ts';
import { observePulls } from './observe.ts';
import { planPulls } from './plan.ts';

const NO_CAPS = { maxNew: Infinity, maxOpen: Infinity };

/** Opens or refreshes the pull request for one change that a person asked for, so the nightly caps do not apply. */
export async function publishProposal(
  repository: Repository,
  github: GitHub,
  proposal: Proposal,
  { pullRequests: settings }: Settings,
): Promise<PullReport> {
  const base = await findBase(repository, github, settings);
  const state = await openState(repository, github.remote(repository));
  const desk = { repository, github, state, settings, ...base, now: new Date() };
  const observed = await observePulls(desk);
  const changes = [await toChange(repository, proposal)];
  const { steps, waiting } = planPulls({ observed, changes, confirmed: new Set(), settings: NO_CAPS, now: desk.now });
  const { pulls } = await applyPlan(desk, observed, steps);
  const pull = pulls.find(({ branch, action }) => branch === proposal.branch && action !== 'taken-over');
  if (pull) return pull;
  const reason = waiting[0]?.reason ?? 'It was declined before, or a person has pushed to its branch.';
  throw new UserError(`${proposal.branch} was not published. ${reason}`);
}
