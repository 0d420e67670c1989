import type { Proposal, WaitingChange } from '../../model/change.ts';
import { rankBy, type Priorities } from '../../model/priorities.ts';
import { findingsWith } from '../../model/pull-records.ts';
import { proposeChanges } from '../../refactors/propose.ts';
import type { Analysis } from '../../scanners/scan.ts';
import type { LastNight } from '../../store/last-night.ts';
import { DECLINED, findHolds } from './holds.ts';
import type { Night } from './night.ts';
import { surviving } from './surviving.ts';

export interface Refactoring extends Pick<LastNight, 'wakeAt' | 'heldBy' | 'failed'> {
  proposals: Proposal[];
  waiting: WaitingChange[];
}

/** Makes and verifies the night's refactors, within the room that open pull requests and refusals leave. */
export async function proposeRefactors(night: Night, analysis: Analysis, priorities: Priorities): Promise<Refactoring> {
  const { repository, base, outlet, last, progress } = night;
  const room = await outlet.room(analysis);
  const holds = await findHolds(night, analysis, room);
  const retried = surviving(findingsWith('retried', outlet.records), analysis);
  const rank = rankBy(priorities);
  const { proposals, waiting, failed } = await proposeChanges(analysis, {
    base,
    dependenciesFrom: repository,
    limit: room.limit,
    refresh: room.refresh,
    skip: room.skip,
    hold: holds.reasonFor,
    priority: (finding) => (retried.has(finding.fingerprint) ? -1 : rank(finding)),
    failed: new Set(last?.failed),
    progress,
  });
  const undecided = waiting.filter(({ reason }) => reason !== DECLINED);
  return { proposals, waiting: undecided, failed: [...failed].sort(), ...holds.releases() };
}
