import { z } from 'zod';
import type { PullRecord } from '../model/pull-records.ts';
import type { State, StateFiles } from './state-branch.ts';
import { readRecord } from './state-files.ts';

const FILE = 'pull-requests.json';

const memberSchema = z.object({ file: z.string(), symbol: z.string().optional() });

export const pullFindingSchema = z.object({
  file: z.string(),
  fingerprint: z.string(),
  shape: z.string(),
  group: z
    .object({ rule: z.string(), symbol: z.string().optional(), related: z.array(memberSchema).optional() })
    .optional(),
});

const recordSchema: z.ZodType<PullRecord> = z.object({
  number: z.int(),
  title: z.string(),
  kind: z.string(),
  branch: z.string(),
  commit: z.string(),
  after: z.string(),
  findings: z.array(pullFindingSchema),
  createdAt: z.string(),
  closedAt: z.string().optional(),
  outcome: z.enum(['open', 'merged', 'declined', 'withdrawn', 'retried']),
  forgiven: z.boolean().optional(),
});

const fileSchema = z.object({ dashboard: z.int().optional(), pulls: z.array(recordSchema) });

/** Our pull requests so far, and the number of the dashboard issue. */
export type PullLedger = z.output<typeof fileSchema>;

export async function readPullLedger(files: StateFiles): Promise<PullLedger> {
  return (await readRecord(files, FILE, fileSchema)) ?? { pulls: [] };
}

/** Each of `newer` takes the place of the record with its number. */
export function withRecords(records: readonly PullRecord[], newer: readonly PullRecord[]): PullRecord[] {
  const byNumber = new Map([...records, ...newer].map((record) => [record.number, record]));
  return [...byNumber.values()].sort((a, b) => a.number - b.number);
}

export async function savePullLedger(state: State, { dashboard, pulls }: PullLedger): Promise<void> {
  await state.update('Record pull requests', async (files) => {
    const stored = await readPullLedger(files);
    const ledger = fileSchema.parse({
      dashboard: dashboard ?? stored.dashboard,
      pulls: withRecords(stored.pulls, pulls),
    });
    return { [FILE]: `${JSON.stringify({ version: 1, ...ledger }, null, 1)}\n` };
  });
}
