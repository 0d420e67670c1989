import { groupBy } from '../../../model/collections.ts';
import { isPublishable, type Finding } from '../../../model/finding.ts';
import type { Gap } from '../../../model/gaps/gap.ts';
import { recordsOf, roundOf, type GapSource } from '../../../model/gaps/ticket.ts';
import type { Spread } from '../../../model/priorities.ts';
import type { ScanResult } from '../../../model/scan-result.ts';
import type { PlannedUpdate } from '../desk.ts';
import { isClosedUnproven } from '../proof/merged-fixes.ts';
import { planReopening, wasReopenedFor } from '../reopening.ts';

type ScanSource = Extract<GapSource, { key: string }>;

/** What one complete scan means for gaps. */
export interface ScanView {
  /** Error findings that no refactor fixes, by rule. */
  unfixed: Map<string, Finding[]>;
  spread: Spread[];
  active: Map<string, Finding>;
  accepted: Set<string>;
  isOff(rule: string): boolean;
}

export function viewScan(
  { findings, accepted }: ScanResult,
  { spread, fixable, isOff }: { spread: readonly Spread[]; fixable: ReadonlySet<string>; isOff: ScanView['isOff'] },
): ScanView {
  const errors = findings.filter((finding) => finding.severity === 'error' && isPublishable(finding));
  const unfixed = groupBy(
    errors.filter(({ fingerprint }) => !fixable.has(fingerprint)),
    ({ rule }) => rule,
  );
  const active = new Map(findings.map((finding) => [finding.fingerprint, finding]));
  const needsGap = (pattern: Spread): boolean =>
    isPublishable(pattern) && !unfixed.has(pattern.rule) && pattern.fingerprints.some((id) => active.has(id));
  const acceptedIds = new Set(accepted.map(({ fingerprint }) => fingerprint));
  return { unfixed, spread: spread.filter(needsGap), active, accepted: acceptedIds, isOff };
}

function fateOf({ kind, key, rule, fingerprints }: ScanSource, scan: ScanView): 'remain' | 'silenced' | 'gone' {
  const left = fingerprints.flatMap((id) => scan.active.get(id) ?? []);
  const remain =
    kind === 'findings'
      ? scan.unfixed.has(rule) || left.some(({ severity }) => severity === 'error')
      : left.length > 0 || scan.spread.some(({ id }) => id === key);
  if (remain) return 'remain';
  return left.length > 0 || scan.isOff(rule) || fingerprints.some((id) => scan.accepted.has(id)) ? 'silenced' : 'gone';
}

/**
 * Closes a gap whose findings are gone, and reopens once one that a person closed while they remain. Without `scan`,
 * nothing has changed since the last one.
 */
export function planFromScan(gap: Gap, scan: ScanView | undefined, now: Date): PlannedUpdate | undefined {
  const { source, ticket } = gap;
  if (!source || source.kind === 'commits' || gap.proved) return undefined;
  if (gap.state === 'closed' && !isClosedUnproven(gap, now)) return undefined;
  if (recordsOf(ticket, 'silenced', roundOf(ticket)).length > 0) return undefined;
  const fate = scan ? fateOf(source, scan) : 'remain';
  if (fate === 'gone') {
    const at = now.toISOString();
    const fixed = gap.state === 'open' ? [{ type: 'fixed', at } as const] : [];
    const note = {
      text: 'A complete scan no longer has these findings.',
      records: [...fixed, { type: 'proved', at } as const],
    };
    return { ticket, did: ['closed: its findings are gone'], note, state: 'completed' };
  }
  if (fate === 'silenced') {
    const text = 'The findings that are left were accepted or switched off, not fixed.';
    const note = { text, records: [{ type: 'silenced' } as const] };
    return { ticket, did: ['closed as not planned: its findings were silenced'], note, state: 'not_planned' };
  }
  if (gap.state === 'open' || wasReopenedFor(gap, 'findings-remain')) return undefined;
  const reason = `A complete scan still has findings of ${source.rule}. Fix them, or close this as not planned.`;
  return planReopening(gap, 'findings-remain', reason);
}

/** Whether a gap already speaks for this: it is open, or a person or a proof closed it and its findings are still there. */
export function isCovered(source: ScanSource, gaps: readonly Gap[], scan: ScanView): boolean {
  return gaps.some(({ source: other, state, ticket }) => {
    if (other?.kind !== source.kind || other.key !== source.key) return false;
    const closedByScan =
      recordsOf(ticket, 'silenced').length > 0 || recordsOf(ticket, 'proved').some(({ proof }) => !proof);
    return state === 'open' || (!closedByScan && other.fingerprints.some((id) => scan.active.has(id)));
  });
}
