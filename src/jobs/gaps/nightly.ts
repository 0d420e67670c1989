import type { Proposal } from '../../model/change.ts';
import type { Finding } from '../../model/finding.ts';
import type { Spread } from '../../model/priorities.ts';
import { ruleSetOf } from '../../scanners/rule-set.ts';
import type { Analysis } from '../../scanners/scan.ts';
import { applyUpdates, readGaps, type GapDesk } from './desk.ts';
import { fileGaps } from './filing.ts';
import { proposeLessons } from './lessons.ts';
import { isSwitchedOff } from './lost-cases.ts';
import { proveMerged } from './prove-merged.ts';
import { planFromScan, viewScan, type ScanView } from './scan-gaps.ts';
import { triageGaps, type TriageResult } from './triage.ts';

export interface Night {
  /** Of the desk's commit. */
  analysis: Analysis;
  spread: readonly Spread[];
  /** The fingerprints of the findings that a refactor fixes, tonight or on a later night. */
  fixable: ReadonlySet<string>;
  isDeclined(finding: Finding): boolean;
}

export interface GapNight extends TriageResult {
  /** Gaps that the night's allowance had no room for. */
  waiting: number;
  lessons?: Proposal;
}

/** An incomplete scan opens and closes nothing. */
function scanOf({ analysis: { project, result }, spread, fixable }: Night): ScanView | undefined {
  const ruleSet = ruleSetOf(project.settings);
  return result.complete
    ? viewScan(result, { spread, fixable, isOff: (rule) => isSwitchedOff(ruleSet, rule) })
    : undefined;
}

/** The whole loop, once: prove what was merged, close what is gone, open what is new, triage, propose lessons. */
export async function runGapStep(desk: GapDesk, night: Night): Promise<GapNight> {
  const scan = scanOf(night);
  const proved = await proveMerged(desk, night.analysis.project);
  const fromScan = (await readGaps(desk)).flatMap((gap) => (scan && planFromScan(gap, scan, desk.now)) ?? []);
  const settled = await applyUpdates(desk, fromScan);
  const filed = await fileGaps(desk, scan);
  const { summary, actions } = await triageGaps(desk);
  return {
    summary,
    actions: [...proved, ...settled, ...filed.actions, ...actions],
    waiting: filed.waiting,
    lessons: await proposeLessons(desk, await readGaps(desk), night.isDeclined),
  };
}
