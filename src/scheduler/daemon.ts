import { schedule, type ScheduledTask } from 'node-cron';
import { RateLimiterMemory } from 'rate-limiter-flexible';
import { DAY } from '../model/time.ts';
import { backoffMs } from './job/job.ts';
import { createRunner, type Machine } from './job/runner.ts';
import type { Entry } from './plan.ts';
import { blankRecord, type JobRecord, type RecordStore } from './records.ts';
import { createAlarm, RECHECK_MS, type Shutdown } from './shutdown.ts';
import { nextRun } from './timetable.ts';

export interface DaemonOptions {
  machine: Machine;
  records: RecordStore;
  /** The jobs as they stand now: the fleet file or the App's repositories may have changed. */
  plan(): Promise<Entry[]>;
  shutdown: Shutdown;
  /** Run every nightly job at the start, due or not. */
  now: boolean;
  /** Return as soon as nothing is due. */
  once: boolean;
}

/**
 * When a job is next owed. Only the last run counts, so any number of runs missed since then, through downtime, a late
 * timer or a long job, are made up by one.
 */
export function dueAt({ job, timetable }: Entry, { since = 0, askedAt = 0, last }: JobRecord): number {
  const lastStart = last?.startedAt ?? 0;
  const times = [nextRun(timetable, Math.max(since, lastStart))];
  if (askedAt > lastStart) times.push(askedAt);
  if (last?.outcome === 'retrying') times.push(lastStart + last.seconds * 1000 + backoffMs(job.policy, last.attempt));
  return Math.min(...times);
}

/** Keeps one node-cron task for each timetable in use. A task only wakes the daemon: the records say what is owed. */
function keepTasks(tasks: Map<string, ScheduledTask>, entries: readonly Entry[], wake: () => void): void {
  const wanted = new Map(entries.map(({ timetable }) => [`${timetable.cron} ${timetable.timezone}`, timetable]));
  for (const [key, task] of tasks) if (!wanted.has(key) && tasks.delete(key)) void task.destroy();
  for (const [key, { cron, timezone }] of wanted) {
    if (tasks.has(key)) continue;
    const task = schedule(cron, wake, { timezone, suppressMissedWarning: true });
    task.on('execution:missed', wake);
    tasks.set(key, task);
  }
}

interface Owed {
  entry: Entry;
  record: JobRecord;
  due: number;
}

/** Brings the records up to date with the plan, and lists the jobs with the most overdue first. */
async function survey(entries: readonly Entry[], records: RecordStore, askAt?: number): Promise<Owed[]> {
  const owed: Owed[] = [];
  for (const entry of entries) {
    const record = (await records.get(entry.job.id)) ?? { ...blankRecord(entry.job), since: Date.now() };
    if (askAt && entry.job.kind === 'nightly') record.askedAt = askAt;
    const due = dueAt(entry, record);
    if (due !== record.nextRun || askAt) await records.put({ ...record, nextRun: due });
    owed.push({ entry, record, due });
  }
  return owed.sort((a, b) => a.due - b.due);
}

const FORGET_AFTER_MS = 7 * DAY;

/** Another daemon may share the data folder, so a job that is not ours goes only once it is long overdue. */
async function forgetUnscheduled(entries: readonly Entry[], records: RecordStore): Promise<void> {
  const ours = new Set(entries.map(({ job }) => job.id));
  for (const { id, nextRun: due = 0 } of await records.all()) {
    if (!ours.has(id) && due < Date.now() - FORGET_AFTER_MS) await records.remove(id);
  }
}

/** Runs jobs one at a time until it is told to stop. Returns how many failed. */
export async function runDaemon({ machine, records, plan, shutdown, now, once }: DaemonOptions): Promise<number> {
  const run = createRunner(machine, records, (options) => new RateLimiterMemory(options));
  const alarm = createAlarm(shutdown.stop);
  const tasks = new Map<string, ScheduledTask>();
  const started = Date.now();
  let failed = 0;

  const take = async ({ entry, record, due }: Owed): Promise<void> => {
    const { job } = entry;
    const about = { repository: job.target.name, kind: job.kind, due: new Date(due) };
    if (due < started) machine.log.info(about, 'making up a missed run');
    const attempt = record.last?.outcome === 'retrying' ? record.last.attempt + 1 : 1;
    const ended = await run(job, { attempt, isLast: attempt >= job.policy.attempts, signal: shutdown.abandon });
    if (ended?.error) failed++;
  };

  try {
    await forgetUnscheduled(await plan(), records);
    if (now) await survey(await plan(), records, started);
    while (!shutdown.stop.aborted) {
      const entries = await plan();
      keepTasks(tasks, entries, alarm.ring);
      const owed = await survey(entries, records);
      const due = owed.filter((item) => item.due <= (once ? started : Date.now()));
      if (once && due.length === 0) break;
      for (const item of due) if (!shutdown.stop.aborted) await take(item);
      const retries = owed
        .filter(({ record }) => record.last?.outcome === 'retrying')
        .map((item) => item.due - Date.now());
      if (due.length === 0) await alarm.wait(Math.min(RECHECK_MS, ...retries));
    }
    // Leaves the next run times true for `fleet status`.
    await survey(await plan(), records);
  } finally {
    keepTasks(tasks, [], alarm.ring);
  }
  return failed;
}
