import { compareText, groupBy } from '../model/collections.ts';
import type { JobKind } from './job/job.ts';
import type { Attempt, JobRecord } from './records.ts';

interface RunStatus {
  lastRun: string | null;
  outcome: Attempt['outcome'] | null;
  seconds: number | null;
  error: string | null;
  nextRun: string | null;
}

export interface RepositoryStatus extends Partial<Record<JobKind, RunStatus>> {
  repository: string;
  score: { value: number; grade: string } | null;
  breachedGaps: number | null;
}

export interface FailedJob {
  repository: string;
  kind: JobKind;
  failedAt: string;
  attempts: number;
  error: string;
}

const iso = (time: number | undefined): string | null => (time === undefined ? null : new Date(time).toISOString());

const byName = (a: JobRecord, b: JobRecord): number =>
  compareText(a.repository, b.repository) || compareText(a.kind, b.kind);

function runStatus({ last, nextRun }: JobRecord): RunStatus {
  const { startedAt, outcome = null, seconds = null, error = null } = last ?? {};
  return { lastRun: iso(startedAt), outcome, seconds, error, nextRun: iso(nextRun) };
}

export function statusOf(records: readonly JobRecord[]): RepositoryStatus[] {
  return [...groupBy(records.toSorted(byName), ({ repository }) => repository)].map(([repository, own]) => {
    // Both kinds of job count the breached gaps.
    const results = own.flatMap(({ result }) => result ?? []).sort((a, b) => b.at - a.at);
    return {
      repository,
      score: results.find(({ score }) => score)?.score ?? null,
      breachedGaps: results.find(({ breachedGaps }) => breachedGaps !== undefined)?.breachedGaps ?? null,
      ...Object.fromEntries(own.map((record) => [record.kind, runStatus(record)])),
    };
  });
}

/** Whether the last run failed, with no attempt left. */
export const hasFailed = ({ last }: JobRecord): boolean => last?.outcome === 'failed';

export function failuresOf(records: readonly JobRecord[]): FailedJob[] {
  return records
    .filter(hasFailed)
    .toSorted(byName)
    .map(({ repository, kind, last }) => ({
      repository,
      kind,
      failedAt: iso(last!.startedAt + last!.seconds * 1000)!,
      attempts: last!.attempt,
      error: last!.error ?? '',
    }));
}
