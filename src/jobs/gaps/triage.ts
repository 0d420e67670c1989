import type { Gap } from '../../model/gaps/gap.ts';
import { findEarlier } from '../../model/gaps/related.ts';
import type { GapSummary } from '../../model/gaps/summary.ts';
import { applyUpdates, listGaps, readGaps, type GapAction, type GapDesk, type PlannedUpdate } from './desk.ts';
import { findLostCases } from './proof/lost-cases.ts';
import { findMergedFixes, isClosedUnproven } from './proof/merged-fixes.ts';
import { readPathKnowledge } from './paths.ts';
import { planReopening, planUnfinished, wasReopenedFor } from './reopening.ts';
import { planTriage } from './triage-plan.ts';

export interface TriageResult {
  summary: GapSummary;
  actions: GapAction[];
}

const NO_CASE =
  'It was closed without a case: a test or house rule that fails before the fix and passes after it. ' +
  'Add one and run "entropy gap close", or close this as not planned.';

async function planReopenings(desk: GapDesk, gaps: readonly Gap[]): Promise<PlannedUpdate[]> {
  // What only a scan or a test run can judge waits for the nightly run.
  const unproven = gaps.filter(
    (gap) => isClosedUnproven(gap, desk.now) && !(gap.source && 'key' in gap.source) && !wasReopenedFor(gap, 'no-case'),
  );
  const [merged, lost] = await Promise.all([findMergedFixes(desk, unproven), findLostCases(desk, gaps)]);
  return gaps.flatMap((gap) => {
    const unfinished = planUnfinished(gap);
    if (unfinished) return [unfinished];
    if (lost.has(gap)) return [planReopening(gap, 'case-lost', `Its case no longer guards it. ${lost.get(gap)}`)];
    return unproven.includes(gap) && !merged.has(gap) ? [planReopening(gap, 'no-case', NO_CASE)] : [];
  });
}

/** Needs no scan and runs no tests. A second call writes nothing. */
export async function triageGaps(desk: GapDesk): Promise<TriageResult> {
  const reopened = await applyUpdates(desk, await planReopenings(desk, await readGaps(desk)));
  const gaps = await readGaps(desk);
  const open = gaps.filter(({ state }) => state === 'open');
  const known = await readPathKnowledge(desk.tree);
  const world = { ...known, policy: desk.settings.gaps, now: desk.now, earlier: findEarlier(gaps) };
  const triaged = await applyUpdates(
    desk,
    open.flatMap((gap) => planTriage(gap, world) ?? []),
  );
  const summary = await listGaps(desk);
  await desk.tracker.remember();
  return { summary, actions: [...reopened, ...triaged] };
}
