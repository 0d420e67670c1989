import type { Proposal, WaitingChange } from '../../model/change.ts';
import type { Finding } from '../../model/finding.ts';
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
  /** Findings that no refactor or open pull request covers, and that nothing holds back. */
  unclaimed: Finding[];
  /** How many more pull requests may open tonight. */
  slotsLeft: number;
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
    priority: (finding: Finding) => (retried.has(finding.fingerprint) ? -1 : rank(finding)),
    failed: new Set(last?.failed),
    progress,
  });
  const claimed = new Set(
    [...proposals, ...waiting].flatMap(({ findings }) => findings.map(({ fingerprint }) => fingerprint)),
  );
  const isFree = (finding: Finding): boolean =>
    !claimed.has(finding.fingerprint) &&
    !room.underway.has(finding.fingerprint) &&
    !holds.reasonFor({ kind: 'remediation', finding, files: [finding.file] });
  return {
    proposals,
    waiting: waiting.filter(({ reason }) => reason !== DECLINED),
    failed: [...failed].sort(),
    // Read before `isFree` asks about findings that no refactor is waiting on.
    ...holds.releases(),
    unclaimed: analysis.result.findings.filter(isFree),
    slotsLeft: room.limit - proposals.filter(({ branch }) => !room.refresh.includes(branch)).length,
  };
}
