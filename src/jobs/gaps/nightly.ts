import type { Proposal } from '../../model/change.ts';
import type { Spread } from '../../model/priorities.ts';
import { NIGHT_MS, type PullRecord } from '../../model/pull-records.ts';
import { ruleSetOf } from '../../scanners/rule-set.ts';
import type { Analysis } from '../../scanners/scan.ts';
import { applyUpdates, readGaps, type GapDesk } from './desk.ts';
import { fileGaps } from './filing/filing.ts';
import { proposeLessons } from './lessons.ts';
import { isSwitchedOff } from './proof/lost-cases.ts';
import { proveMerged } from './proof/prove-merged.ts';
import { planFromScan, viewScan, type ScanView } from './filing/scan-gaps.ts';
import { triageGaps, type TriageResult } from './triage.ts';

export interface NightSoFar {
  /** Of the desk's commit. Absent when nothing has changed since the last scan. */
  analysis: Analysis | undefined;
  spread: readonly Spread[];
  /** The fingerprints of the findings that a refactor fixes, tonight or on a later night. */
  fixable: ReadonlySet<string>;
  pulls: readonly PullRecord[];
}

export interface GapNight extends TriageResult {
  /** When there is room for the gaps that tonight's allowance held back. */
  wakeAt?: string;
  lessons?: Proposal;
}

function scanOf({ analysis, spread, fixable }: NightSoFar): ScanView | undefined {
  if (!analysis?.result.complete) return undefined;
  const ruleSet = ruleSetOf(analysis.project.settings);
  return viewScan(analysis.result, { spread, fixable, isOff: (rule) => isSwitchedOff(ruleSet, rule) });
}

/** The whole loop, once: prove what was merged, close what is gone, open what is new, triage, propose lessons. */
export async function runGapStep(desk: GapDesk, night: NightSoFar): Promise<GapNight> {
  const scan = scanOf(night);
  const proved = night.analysis ? await proveMerged(desk, night.analysis.project) : [];
  // An incomplete scan says nothing about findings, whereas an unchanged night says that they are all still there.
  const judged = night.analysis && !scan ? [] : await readGaps(desk);
  const settled = await applyUpdates(
    desk,
    judged.flatMap((gap) => planFromScan(gap, scan, desk.now) ?? []),
  );
  const filed = await fileGaps(desk, scan);
  const { summary, actions } = await triageGaps(desk);
  return {
    summary,
    actions: [...proved, ...settled, ...filed.actions, ...actions],
    wakeAt: filed.waiting > 0 ? new Date(desk.now.getTime() + NIGHT_MS).toISOString() : undefined,
    lessons: await proposeLessons(desk, await readGaps(desk), night.pulls),
  };
}
