import { existsSync, readFileSync, statSync } from 'node:fs';
import { z } from 'zod';
import { UserError } from '../../model/errors.ts';
import { isPublishable, SEVERITIES } from '../../model/finding.ts';
import { shortCommit } from '../../model/words.ts';
import { parseStored } from '../../store/stored-format.ts';
import type { Change } from './change.ts';

const MAX_BYTES = 50_000_000;

const recordSchema = z.object({
  version: z.literal(1),
  start: z.string(),
  head: z.string(),
  complete: z.boolean(),
  /** Why the scan cannot be relied on. Each refuses the change. */
  problems: z.array(z.string()),
  findings: z.array(
    z.object({
      rule: z.string(),
      severity: z.enum(SEVERITIES),
      file: z.string().min(1),
      line: z.int().positive(),
      message: z.string(),
      fix: z.string(),
      fingerprint: z.string(),
      failing: z.boolean(),
    }),
  ),
  /** Failing findings that must not be published. */
  withheld: z.int().min(0),
  debt: z.object({ before: z.number(), after: z.number() }).nullable(),
  maxDebtIncrease: z.number().optional(),
});

/** What scanning a change found. It passes as a file from the job that runs the change's code to the one that publishes. */
export type ScanRecord = z.output<typeof recordSchema>;

export function failedScan({ start, head }: Change, problems: string[]): ScanRecord {
  return { version: 1, start, head, complete: false, problems, findings: [], withheld: 0, debt: null };
}

/** Saying where a secret is would publish it. */
export function forPublishing(record: ScanRecord): ScanRecord {
  const withheld = record.withheld + record.findings.filter((one) => !isPublishable(one) && one.failing).length;
  return { ...record, findings: record.findings.filter(isPublishable), withheld };
}

/** A file that is absent, damaged or about other commits refuses the change, so that the refusal gets published. */
export function readScanRecord(file: string, change: Change): ScanRecord {
  const refuse = (why: string): ScanRecord => failedScan(change, [`${why} Run the scan job again.`]);
  if (!existsSync(file)) return refuse('The scan left no result.');
  if (statSync(file).size > MAX_BYTES) return refuse("The scan's result is over the limit of 50 MB.");
  let record;
  try {
    record = parseStored(recordSchema, new TextDecoder().decode(readFileSync(file)), "The scan's result");
  } catch (error) {
    if (error instanceof UserError) return refuse("The scan's result is damaged, or from a newer entropy.");
    throw error;
  }
  const range = ({ start, head }: Pick<Change, 'start' | 'head'>): string =>
    `${shortCommit(start)}..${shortCommit(head)}`;
  if (record.head === change.head && record.start === change.start) return record;
  return refuse(`The scan is stale: it is of ${range(record)}, and the change is ${range(change)}.`);
}
