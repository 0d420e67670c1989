import type { Proposal } from '../../model/change.ts';
import type { Priorities } from '../../model/priorities.ts';
import type { Analysis } from '../../scanners/scan.ts';
import type { LastNight } from '../../store/last-night.ts';
import { findHolds } from './holds.ts';
import type { Night } from './night.ts';

export interface Refactoring extends Pick<LastNight, 'wakeAt' | 'heldBy' | 'failed' | 'waiting'> {
  proposals: Proposal[];
}

export async function proposeRefactors(night: Night, analysis: Analysis, _: Priorities): Promise<Refactoring> {
  const holds = await findHolds(night, analysis, await night.outlet.room(analysis));
  return { proposals: [], waiting: [], failed: [], ...holds.releases() };
}
