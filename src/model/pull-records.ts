import { compareText, groupBy } from './collections.ts';
import type { Identified } from './fingerprint.ts';
import { isGroup, type KnownFinding } from './known-findings.ts';
import { HOUR } from './time.ts';

/** What a pull request remembers of a finding that it fixes. */
export interface PullFinding extends Identified {
  /** For a cycle or a family of copies, which a later scan may report at another of its places. */
  group?: Pick<KnownFinding, 'rule' | 'symbol' | 'related'>;
}

/** It has to fit in a marker. A larger group is known by its fingerprint alone. */
const MAX_MEMBERS = 20;

export function toPullFinding(finding: KnownFinding): PullFinding {
  const { file, fingerprint, shape, rule, symbol, related = [] } = finding;
  if (!isGroup(finding) || related.length >= MAX_MEMBERS) return { file, fingerprint, shape };
  const members = related.map((place) => ({ file: place.file, symbol: place.symbol }));
  return { file, fingerprint, shape, group: { rule, symbol, related: members } };
}

/** What we remember of one of our pull requests. */
export interface PullRecord {
  number: number;
  title: string;
  kind: string;
  branch: string;
  /** The commit that we last pushed to it. */
  commit: string;
  /** A hash of its files as it leaves them. */
  after: string;
  findings: PullFinding[];
  createdAt: string;
  closedAt?: string;
  /** `withdrawn` means that we closed it, and `retried` that a person took a refusal back. */
  outcome: 'open' | 'merged' | 'declined' | 'withdrawn' | 'retried';
  /** Still a refusal, but it no longer counts towards pausing its kind. */
  forgiven?: boolean;
}

export const REFUSALS_TO_PAUSE = 3;

export const PAUSED = `Paused after ${REFUSALS_TO_PAUSE} refusals in a row.`;

/** Short of a day, so that a run that starts a little earlier than the last still counts as the next night's. */
export const NIGHT_MS = 20 * HOUR;

export function findingsWith(outcome: PullRecord['outcome'], records: readonly PullRecord[]): PullFinding[] {
  return records.filter((record) => record.outcome === outcome).flatMap(({ findings }) => findings);
}

/** The kinds whose latest answers are all refusals. */
export function pausedKinds(records: readonly PullRecord[]): string[] {
  const answered = records
    .filter(({ outcome }) => outcome !== 'open' && outcome !== 'withdrawn')
    .toSorted((a, b) => compareText(a.closedAt ?? '', b.closedAt ?? '') || a.number - b.number);
  const refusals = (group: PullRecord[]): number =>
    group.slice(-REFUSALS_TO_PAUSE).filter(({ outcome, forgiven }) => outcome === 'declined' && !forgiven).length;
  return [...groupBy(answered, ({ kind }) => kind)]
    .filter(([, group]) => refusals(group) === REFUSALS_TO_PAUSE)
    .map(([kind]) => kind);
}

/** How many more pull requests may open now, beside `open` that stay open. */
export function freeSlots(
  records: readonly PullRecord[],
  open: number,
  { maxNew, maxOpen }: { maxNew: number; maxOpen: number },
  now: Date,
): number {
  const tonight = records.filter(
    ({ createdAt, outcome }) => outcome !== 'retried' && now.getTime() - Date.parse(createdAt) < NIGHT_MS,
  );
  return Math.max(0, Math.min(maxNew - tonight.length, maxOpen - open));
}

/** A checkbox on the dashboard. */
export const retryBox = (record: Pick<PullRecord, 'number'>): string => `retry-${record.number}`;

export const resumeBox = (kind: string): string => `resume-${kind}`;

export function applyTicks(records: readonly PullRecord[], ticked: ReadonlySet<string>): PullRecord[] {
  return records.map((record) => {
    if (record.outcome !== 'declined') return record;
    if (ticked.has(retryBox(record))) return { ...record, outcome: 'retried' };
    return ticked.has(resumeBox(record.kind)) ? { ...record, forgiven: true } : record;
  });
}
