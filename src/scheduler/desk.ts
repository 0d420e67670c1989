import { UserError } from '../model/errors.ts';
import { didYouMean } from '../config/problems.ts';
import { blankRecord, recordsIn, type JobRecord } from './records.ts';
import { hasFailed } from './status.ts';
import { parseTarget } from './targets.ts';

/** A fleet's Redis or, without one, a daemon's data folder. */
export interface Place {
  redis?: string;
  prefix: string;
  dataDir: string;
}

/** What an operator can see of, and ask of, a running daemon or fleet. */
interface Desk {
  records: JobRecord[];
  runAgain(record: JobRecord): Promise<void>;
  close?(): Promise<void>;
}

async function daemonDesk({ dataDir }: Place): Promise<Desk> {
  const store = recordsIn(dataDir);
  return { records: await store.all(), runAgain: (record) => store.put({ ...record, askedAt: Date.now() }) };
}

async function fleetDesk(url: string, prefix: string): Promise<Desk> {
  const { openFleet } = await import('./redis/queue.ts');
  const fleet = await openFleet(url, prefix);
  const [schedulers, stored] = await Promise.all([fleet.schedulers(), fleet.records.all()]).catch(
    async (error: unknown) => {
      await fleet.close();
      throw error;
    },
  );
  const byId = new Map(stored.map((record) => [record.id, record]));
  return {
    records: [...schedulers].map(([id, { job, next }]) => ({ ...(byId.get(id) ?? blankRecord(job)), nextRun: next })),
    runAgain: ({ id }) => fleet.enqueue(schedulers.get(id)!.job),
    close: fleet.close,
  };
}

async function recordsOf(records: JobRecord[], typed: string): Promise<JobRecord[]> {
  const named = (name: string): JobRecord[] =>
    records.filter(({ repository }) => repository.toLowerCase() === name.toLowerCase());
  const found = named(typed).length > 0 ? named(typed) : named((await parseTarget(typed, '.')).name);
  if (found.length > 0) return found;
  throw new UserError(
    `${typed} is not scheduled here.${didYouMean(
      typed,
      records.map(({ repository }) => repository),
    )}`,
  );
}

async function atDesk<Result>(
  place: Place,
  repos: readonly string[],
  work: (chosen: JobRecord[], desk: Desk) => Result | Promise<Result>,
): Promise<Result> {
  const desk = await (place.redis ? fleetDesk(place.redis, place.prefix) : daemonDesk(place));
  try {
    const named = await Promise.all(repos.map((typed) => recordsOf(desk.records, typed)));
    return await work(repos.length > 0 ? [...new Set(named.flat())] : desk.records, desk);
  } finally {
    await desk.close?.();
  }
}

/** The records of the repositories named, or of all. */
export function readRecords(place: Place, repos: readonly string[]): Promise<JobRecord[]> {
  return atDesk(place, repos, (chosen) => chosen);
}

/** Returns how many jobs were queued. */
export function retryFailed(place: Place, repos: readonly string[]): Promise<number> {
  return atDesk(place, repos, async (chosen, desk) => {
    const failed = chosen.filter(hasFailed);
    for (const record of failed) await desk.runAgain(record);
    return failed.length;
  });
}
