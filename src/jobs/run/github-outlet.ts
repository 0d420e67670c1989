import { listPullFiles, type Pull } from '../../github/pulls.ts';
import { compareText, memoize } from '../../model/collections.ts';
import { hashOf } from '../../model/hash.ts';
import { freeSlots, type PullFinding, type PullRecord } from '../../model/pull-records.ts';
import type { Analysis } from '../../scanners/scan.ts';
import { applyPlan } from '../pulls/apply.ts';
import { proveForAutoMerge } from '../pulls/auto-merge.ts';
import { updateDashboard } from '../pulls/dashboard.ts';
import { toChange, type Change, type PullDesk } from '../pulls/desk.ts';
import { observePulls, type Observed } from '../pulls/observe.ts';
import { isRemade, planPulls } from '../pulls/plan.ts';
import { setLocalBranches } from './local-outlet.ts';
import type { Claimant, Consignment, Delivery, Outlet, Room } from './outlet.ts';
import { surviving } from './surviving.ts';

/** Each costs a request. Beyond this many, those that nobody has touched for the longest are passed over. */
const MAX_PULLS_READ = 300;

/** They always have package.json open, and they rebase by themselves. */
const UPDATE_BOTS = new Set(['dependabot[bot]', 'renovate[bot]']);

const claimantOf = ({ number, head }: Pull, ours = false): Claimant => ({ number, head, ours });

function remainingIn(analysis: Analysis): (findings: readonly PullFinding[]) => boolean {
  return (findings) => surviving(findings, analysis).size > 0;
}

function hashOutputs(records: readonly PullRecord[], { blocked }: Observed): string {
  const answers = records.map(({ number, outcome, commit, forgiven }) => [number, outcome, commit, forgiven]);
  return hashOf(answers, [...blocked].sort(compareText));
}

async function findBusyFiles({ github }: PullDesk, { own, others }: Observed): Promise<Map<string, Claimant>> {
  const people = others
    .filter(({ author = '' }) => !UPDATE_BOTS.has(author))
    .toSorted((a, b) => compareText(b.updatedAt, a.updatedAt))
    .slice(0, MAX_PULLS_READ);
  const standing = own.filter((pull) => !isRemade(pull));
  const claimants = [...people.map((pull) => claimantOf(pull)), ...standing.map(({ pull }) => claimantOf(pull, true))];
  const busy = new Map<string, Claimant>();
  for (const claimant of claimants) {
    for (const { file, previous = file } of await listPullFiles(github, claimant.number)) {
      busy.set(file, claimant).set(previous, claimant);
    }
  }
  return busy;
}

async function findRoom(desk: PullDesk, observed: Observed, analysis: Analysis): Promise<Room> {
  const anyRemains = remainingIn(analysis);
  const staying = observed.own.filter(
    ({ takenOver, mark }) => takenOver || mark.findings.length === 0 || anyRemains(mark.findings),
  );
  return {
    limit: freeSlots(observed.records, staying.length, desk.settings, desk.now),
    refresh: staying.filter(isRemade).map(({ pull }) => pull.branch),
    skip: observed.blocked,
    underway: surviving(
      staying.flatMap(({ mark }) => mark.findings),
      analysis,
    ),
    busyFiles: await findBusyFiles(desk, observed),
  };
}

async function deliver(desk: PullDesk, observed: Observed, consignment: Consignment): Promise<Delivery> {
  const { proposals, analysis, confirmed } = consignment;
  const changes: Change[] = [];
  for (const proposal of proposals) {
    const change = await toChange(desk.repository, proposal);
    changes.push(analysis ? await proveForAutoMerge(desk, observed.own, analysis, change) : change);
  }
  const { settings, now } = desk;
  const anyRemains = analysis && remainingIn(analysis);
  const { steps, waiting } = planPulls({ observed, changes, anyRemains, confirmed, settings, now });
  const { pulls, records, interrupted } = await applyPlan(desk, observed, steps);

  // A local branch shows what its pull request holds, which may be the same change on an older base.
  const made = proposals.flatMap((proposal) => {
    const record = records.find(({ branch, outcome }) => branch === proposal.branch && outcome === 'open');
    return record ? [{ ...proposal, commit: record.commit }] : [];
  });
  await setLocalBranches(desk.repository, made, analysis !== undefined);
  const show: Delivery['show'] = (report) => updateDashboard(desk, observed.dashboard, { ...report, records });
  return { made, waiting, pulls, outputs: interrupted ? 'unsettled' : hashOutputs(records, observed), show };
}

/** Opening reads GitHub and writes nothing. */
export async function openGitHubOutlet(desk: PullDesk): Promise<Outlet> {
  const observed = await observePulls(desk);
  const { records, own, others } = observed;
  return {
    records,
    outputs: hashOutputs(records, observed),
    hasFreeSlot: freeSlots(records, own.length, desk.settings, desk.now) > 0,
    claimants: [...others, ...own.map(({ pull }) => pull)].map((pull) => claimantOf(pull)),
    room: memoize((analysis: Analysis) => findRoom(desk, observed, analysis)),
    deliver: (consignment) => deliver(desk, observed, consignment),
  };
}
