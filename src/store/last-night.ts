import { z } from 'zod';
import { GRADES } from '../model/score.ts';
import type { State, StateFiles } from './state-branch.ts';
import { readRecord } from './state-files.ts';

const checkSchema = z.object({
  name: z.string(),
  outcome: z.enum(['passed', 'failed', 'failing-on-base', 'unavailable']),
  together: z.boolean().optional(),
  note: z.string().optional(),
});

const branchSchema = z.object({
  branch: z.string(),
  commit: z.string(),
  kind: z.string(),
  title: z.string(),
  verified: z.boolean(),
  files: z.int(),
  added: z.int(),
  removed: z.int(),
  checks: z.array(checkSchema),
});

const schema = z.object({
  /** A hash of the commit, the settings and entropy's version. */
  inputs: z.string(),
  /** A hash of our branches and pull requests as the run left them. */
  outputs: z.string(),
  /** Whether the repository's packages were installed. */
  installed: z.boolean(),
  /** When the first waiting period ends. */
  wakeAt: z.string().optional(),
  /** Other people's pull requests that held a change back, as `number:commit`. */
  heldBy: z.array(z.string()),
  /** Every slot was used, and more changes wait. */
  full: z.boolean(),
  /** The refactors' keys for what failed verification. */
  failed: z.array(z.string()),
  score: z.object({ value: z.number(), grade: z.enum(GRADES), debt: z.number() }),
  branches: z.array(branchSchema),
  waiting: z.array(z.object({ kind: z.string(), title: z.string(), reason: z.string() })),
});

/** What the last complete run found, and what would give the next one cause to scan again. */
export type LastNight = z.output<typeof schema>;

/** A local run and a publishing one make different branches, so each has its own memory. */
export type NightMode = 'local' | 'published';

const fileOf = (mode: NightMode): string => `last-night/${mode}.json`;

export function readLastNight(files: StateFiles, mode: NightMode): Promise<LastNight | undefined> {
  return readRecord(files, fileOf(mode), schema);
}

export async function saveLastNight(state: State, mode: NightMode, night: LastNight): Promise<void> {
  // Parsing drops every field that the schema lacks, so that no finding is published here.
  const text = `${JSON.stringify({ version: 1, ...schema.parse(night) }, null, 1)}\n`;
  await state.update('Record the night', () => ({ [fileOf(mode)]: text }));
}
