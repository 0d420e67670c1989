import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { hashOf } from '../model/hash.ts';
import { parseStored } from '../store/stored-format.ts';

const resultSchema = z.object({
  score: z.object({ value: z.number(), grade: z.string() }).nullish(),
  breachedGaps: z.number().optional(),
});

export type JobResult = z.output<typeof resultSchema>;

/** What is known of one scheduled job. Times are milliseconds since 1970. */
export const recordSchema = z.object({
  version: z.literal(1),
  id: z.string(),
  repository: z.string(),
  kind: z.enum(['nightly', 'triage']),
  last: z
    .object({
      startedAt: z.number(),
      seconds: z.number(),
      outcome: z.enum(['done', 'unchanged', 'incomplete', 'retrying', 'failed']),
      attempt: z.number(),
      error: z.string().optional(),
    })
    .optional(),
  /** From the last run that gave one. */
  result: resultSchema.extend({ at: z.number() }).optional(),
  /** When a daemon first saw the job. It owes nothing for earlier times. */
  since: z.number().optional(),
  /** Someone asked a daemon for a run, whatever the timetable says. */
  askedAt: z.number().optional(),
  nextRun: z.number().optional(),
});

export type JobRecord = z.output<typeof recordSchema>;

export type Attempt = NonNullable<JobRecord['last']>;

export interface RecordStore {
  get(id: string): Promise<JobRecord | undefined>;
  put(record: JobRecord): Promise<void>;
  all(): Promise<JobRecord[]>;
  remove(id: string): Promise<unknown>;
}

export function blankRecord(job: { id: string; kind: JobRecord['kind']; target: { name: string } }): JobRecord {
  return { version: 1, id: job.id, repository: job.target.name, kind: job.kind };
}

export async function readStored<Schema extends z.ZodType>(
  schema: Schema,
  file: string,
): Promise<z.output<Schema> | undefined> {
  return existsSync(file) ? parseStored(schema, await readFile(file, 'utf8'), file) : undefined;
}

/** The `.json` files of a folder, which need not exist. */
export async function readAllStored<Schema extends z.ZodType>(
  schema: Schema,
  dir: string,
): Promise<z.output<Schema>[]> {
  const stored: z.output<Schema>[] = [];
  for (const name of existsSync(dir) ? await readdir(dir) : []) {
    const value = name.endsWith('.json') ? await readStored(schema, path.join(dir, name)) : undefined;
    if (value !== undefined) stored.push(value);
  }
  return stored;
}

/** A kill in mid-write leaves the old content. */
export async function writeStored<Stored extends { version: 1 }>(file: string, stored: Stored): Promise<void> {
  await mkdir(path.dirname(file), { recursive: true });
  const draft = `${file}.${crypto.randomUUID()}`;
  await writeFile(draft, JSON.stringify(stored));
  await rename(draft, file);
}

/** A daemon's records: one file each, so that daemons for different repositories can share a data folder. */
export function recordsIn(dataDir: string): RecordStore {
  const dir = path.join(dataDir, 'records');
  const fileOf = (id: string): string => path.join(dir, `${hashOf(id)}.json`);
  return {
    get: (id) => readStored(recordSchema, fileOf(id)),
    put: (record) => writeStored(fileOf(record.id), record),
    all: () => readAllStored(recordSchema, dir),
    remove: (id) => rm(fileOf(id), { force: true }),
  };
}
