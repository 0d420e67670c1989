import type { Settings } from '../../config/schema.ts';
import { NO_SLOT } from '../../model/change.ts';
import type { WaitingReport } from '../../model/night.ts';
import { freeSlots, PAUSED, pausedKinds, type PullFinding, type PullRecord } from '../../model/pull-records.ts';
import { parseBranchName } from '../../refactors/branch-name.ts';
import { isCurrent, type Change, type OwnPull } from './desk.ts';
import type { Observed } from './observe.ts';

export type Step =
  | { action: 'open'; change: Change }
  | { action: 'refresh'; own: OwnPull; change: Change }
  | { action: 'withdraw'; own: OwnPull; reason: string }
  | { action: 'warn'; own: OwnPull }
  | { action: 'keep'; own: OwnPull }
  | { action: 'merge'; own: OwnPull };

export interface PlanInput {
  observed: Pick<Observed, 'own' | 'records' | 'blocked'>;
  /** The best first. */
  changes: readonly Change[];
  /** Whether any of these findings still exists. Given only after a complete scan: without one, nothing is closed. */
  anyRemains?(findings: readonly PullFinding[]): boolean;
  /** The branches whose change passed the repository's own checks on today's base. */
  confirmed: ReadonlySet<string>;
  settings: Pick<Settings['pullRequests'], 'maxNew' | 'maxOpen'>;
  now: Date;
}

/** A marker lists them all, and must fit in a body beside the text. */
const MAX_FINDINGS = 300;

/** Refactors are made afresh after each scan; any other pull request of ours stays as it is. */
export const isRemade = ({ takenOver, pull }: OwnPull): boolean => !takenOver && Boolean(parseBranchName(pull.branch));

function needsRefresh(own: OwnPull, change: Change): boolean {
  const { mark } = change;
  return (
    !isCurrent(own, change) || (mark.verified && !own.mark.verified) || mark.mergesItself !== own.mark.mergesItself
  );
}

/** For a pull request that has no change tonight. A refactor that was not made again is no longer safe to merge. */
function withdrawalReason(own: OwnPull, { anyRemains }: PlanInput): string | undefined {
  const { mark } = own;
  if (!anyRemains) return undefined;
  if (mark.findings.length > 0 && !anyRemains(mark.findings)) return 'what it fixes is gone';
  return isRemade(own) ? 'it no longer applies, or no longer passes its checks' : undefined;
}

/** We may not close what a person has taken over, but code that it deletes may have come into use. */
function isOutdated({ mark }: OwnPull, { anyRemains }: PlanInput): boolean {
  return !mark.withdrawn && mark.findings.some((finding) => anyRemains?.([finding]) === false);
}

function stepFor(own: OwnPull, input: PlanInput): Step {
  if (own.takenOver) return { action: isOutdated(own, input) ? 'warn' : 'keep', own };
  const change = input.changes.find(({ mark }) => mark.branch === own.pull.branch);
  if (change && needsRefresh(own, change)) return { action: 'refresh', own, change };
  const reason = change ? undefined : withdrawalReason(own, input);
  if (reason) return { action: 'withdraw', own, reason };
  const ready = own.mark.mergesItself && own.pull.head === own.mark.commit && input.confirmed.has(own.pull.branch);
  return { action: ready ? 'merge' : 'keep', own };
}

function filesOf(step: Step): string[] {
  if (step.action === 'withdraw') return [];
  return 'change' in step ? step.change.mark.files : step.own.mark.files;
}

/** A change with no findings, such as a lesson, is known again by what it writes. */
function wasDeclined({ mark }: Change, records: readonly PullRecord[]): boolean {
  const fingerprints = new Set(mark.findings.map(({ fingerprint }) => fingerprint));
  return records
    .filter(({ outcome }) => outcome === 'declined')
    .some(({ after, findings }) => after === mark.after || findings.some((old) => fingerprints.has(old.fingerprint)));
}

/** Decides what becomes of each open pull request, and which changes get a new one. */
export function planPulls(input: PlanInput): { steps: Step[]; waiting: WaitingReport[] } {
  const { own, records, blocked } = input.observed;
  const steps = own.map((pull) => stepFor(pull, input));
  const staying = steps.filter(({ action }) => action !== 'withdraw').length;
  const capacity = steps.length + freeSlots(records, staying, input.settings, input.now);
  const obstacleTo = ({ mark }: Change): string | undefined => {
    if (blocked.has(mark.branch)) return `A person's work is on the branch ${mark.branch}.`;
    if (pausedKinds(records).includes(mark.kind)) return PAUSED;
    if (mark.findings.length > MAX_FINDINGS) return 'It fixes too much to remember. Lower pullRequests.maxLines.';
    const taken = new Set(steps.flatMap(filesOf));
    if (mark.files.some((file) => taken.has(file))) return 'Another of our pull requests changes the same files.';
    return steps.length < capacity ? undefined : NO_SLOT;
  };

  const waiting: WaitingReport[] = [];
  const open = new Set(own.map(({ pull }) => pull.branch));
  for (const change of input.changes) {
    if (open.has(change.mark.branch) || wasDeclined(change, records)) continue;
    const reason = obstacleTo(change);
    if (reason) waiting.push({ kind: change.mark.kind, title: change.proposal.title, reason });
    else steps.push({ action: 'open', change });
  }
  return { steps, waiting };
}
