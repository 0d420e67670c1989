import type { Finding } from '../../model/finding.ts';
import { findingsWith, PAUSED, pausedKinds } from '../../model/pull-records.ts';
import { everyFinding } from '../../model/scan-result.ts';
import { dayOf, isoTime } from '../../model/time.ts';
import { count } from '../../model/words.ts';
import type { Analysis } from '../../scanners/scan.ts';
import { claimId, type Night } from './night.ts';
import type { Room } from './outlet.ts';
import { surviving } from './surviving.ts';
import { findYoungCode } from './young-code.ts';

export const DECLINED = 'It was declined.';

/** Keeps fixes back, and notes what would release them. */
export interface Holds {
  /** Why a fix must wait, if it must. `files` are all that it would change. */
  reasonFor(fix: { kind: string; finding: Finding; files: readonly string[] }): string | undefined;
  releases(): { wakeAt: string | undefined; heldBy: string[] };
}

export async function findHolds(night: Night, analysis: Analysis, room: Room): Promise<Holds> {
  const { records } = night.outlet;
  const { waitDays } = night.settings.pullRequests;
  const declined = surviving(findingsWith('declined', records), analysis);
  const paused = pausedKinds(records);
  const waitOf = await findYoungCode(analysis.project.tree.root, everyFinding(analysis.result), waitDays, night.now);
  const heldBy = new Set<string>();
  let wakeAt = Infinity;

  const reasonFor: Holds['reasonFor'] = ({ kind, finding, files }) => {
    if (declined.has(finding.fingerprint)) return DECLINED;
    const underway = room.underway.has(finding.fingerprint);
    const claimant = files.map((file) => room.busyFiles.get(file)).find((found) => found && (found.ours || !underway));
    if (claimant) {
      heldBy.add(claimId(claimant));
      return `Pull request ${claimant.number} changes the same files.`;
    }
    if (underway) return undefined;
    if (paused.includes(kind)) return PAUSED;
    const end = waitOf(finding, files);
    if (end === undefined) return undefined;
    wakeAt = Math.min(wakeAt, end);
    return `The code is less than ${count(waitDays, 'day')} old (pullRequests.waitDays), until ${dayOf(isoTime(end))}.`;
  };
  return {
    reasonFor,
    releases: () => ({ wakeAt: wakeAt === Infinity ? undefined : isoTime(wakeAt), heldBy: [...heldBy].sort() }),
  };
}
