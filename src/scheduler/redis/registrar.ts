import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Logger } from 'pino';
import { z } from 'zod';
import { messageOf, UserError } from '../../model/errors.ts';
import { hashOf } from '../../model/hash.ts';
import type { Entry } from '../plan.ts';
import { readStored, writeStored } from '../records.ts';
import { createAlarm, RECHECK_MS, untilAborted, type Shutdown } from '../shutdown.ts';
import { nextRun } from '../timetable.ts';
import type { Fleet } from './queue.ts';

export interface RegistrarOptions {
  fleet: Fleet;
  dataDir: string;
  plan(): Promise<Entry[]>;
  log: Logger;
  shutdown: Shutdown;
  /** Queue every nightly job at the start, due or not. */
  now: boolean;
  /** Return after registering. */
  once: boolean;
  onRegistered(): void;
}

const firstDueSchema = z.object({ version: z.literal(1), firstDue: z.record(z.string(), z.number()) });

/**
 * When each job was first due, kept outside Redis. A job that Redis does not know, although it has been due, was lost
 * with Redis's data, perhaps while it was queued.
 */
async function firstDueTimes(
  { fleet, dataDir }: RegistrarOptions,
  entries: readonly Entry[],
  asked: ReadonlySet<Entry>,
): Promise<Record<string, number>> {
  const { host, port, db } = fleet.redis.options;
  const file = path.join(dataDir, 'registered', `${hashOf(host, port, db, fleet.prefix)}.json`);
  const known = (await readStored(firstDueSchema, file))?.firstDue ?? {};
  const timeOf = (entry: Entry): number =>
    asked.has(entry) ? Date.now() : (known[entry.job.id] ?? nextRun(entry.timetable, Date.now()));
  const firstDue = Object.fromEntries(entries.map((entry) => [entry.job.id, timeOf(entry)]));
  if (!isDeepStrictEqual(known, firstDue)) await writeStored(file, { version: 1, firstDue });
  return firstDue;
}

async function reconcile(options: RegistrarOptions, entries: readonly Entry[], now: boolean): Promise<void> {
  const { fleet, log } = options;
  const schedulers = await fleet.schedulers();
  if ([...schedulers.values()].some(({ job }) => job.version > 1)) {
    throw new UserError('This fleet was registered by a newer entropy. Upgrade entropy-gc.');
  }
  const owed = new Set(entries.filter(({ job }) => now && job.kind === 'nightly'));
  const firstDue = await firstDueTimes(options, entries, owed);
  const changed = entries.filter(({ job }) => !isDeepStrictEqual(schedulers.get(job.id)?.job, job));
  for (const entry of changed) {
    // Registering again drops the queued run, even one that is overdue.
    const due = schedulers.get(entry.job.id)?.next ?? firstDue[entry.job.id]!;
    if (due <= Date.now()) owed.add(entry);
    await fleet.register(entry);
  }
  for (const { job } of owed) await fleet.enqueue(job);
  const stale = [...schedulers.keys()].filter((id) => !Object.hasOwn(firstDue, id));
  for (const id of stale) await Promise.all([fleet.queue.removeJobScheduler(id), fleet.records.remove(id)]);
  const counts = { registered: changed.length, queued: owed.size, removed: stale.length };
  log[Object.values(counts).some(Boolean) ? 'info' : 'debug'](
    { jobs: entries.length, ...counts },
    'schedulers updated',
  );
}

/** Keeps Redis's job schedulers equal to the plan: at the start, every minute, and whenever Redis comes back. */
export async function runRegistrar(options: RegistrarOptions): Promise<void> {
  const { fleet, plan, shutdown, log } = options;
  const alarm = createAlarm(shutdown.stop);
  fleet.redis.on('ready', alarm.ring);
  const update = async (now: boolean): Promise<void> =>
    untilAborted(reconcile(options, await plan(), now), shutdown.abandon);
  await update(options.now);
  options.onRegistered();
  while (!options.once) {
    await alarm.wait(RECHECK_MS);
    if (shutdown.stop.aborted) return;
    await update(false).catch((error: unknown) =>
      log.error({ error: messageOf(error) }, 'cannot update the schedulers'),
    );
  }
}
