import { setTimeout as sleep } from 'node:timers/promises';
import { DelayedError, UnrecoverableError, Worker, type Job as QueuedJob } from 'bullmq';
import type { Job } from '../job/job.ts';
import { createRunner, type Machine, type RunJob } from '../job/runner.ts';
import { blankRecord, type Attempt } from '../records.ts';
import { whenAborted, type Shutdown } from '../shutdown.ts';
import { keyOf } from '../targets.ts';
import { takeLease } from './lease.ts';
import { QUEUE_NAME, repeatStrategy, type Fleet } from './queue.ts';

export interface WorkerOptions {
  fleet: Fleet;
  machine: Machine;
  shutdown: Shutdown;
  concurrency: number;
  /** How long after a worker's death its job and repository are free for another. */
  leaseSeconds: number;
}

/** A job that outlives this many workers is probably what kills them. */
const MAX_STALLS = 3;
/** Time for abandoned jobs to go back to the queue, if Redis is there to take them. */
const HAND_BACK_MS = 8000;

/** Whether a run that started after this one was due has done its work, as when runs pile up behind a long one. */
async function isCovered(fleet: Fleet, queued: QueuedJob<Job>): Promise<boolean> {
  const last = (await fleet.records.get(queued.data.id))?.last;
  return last !== undefined && !last.error && last.startedAt >= (queued.opts.prevMillis ?? queued.timestamp);
}

async function giveUpOn(fleet: Fleet, job: Job, attempt: number): Promise<Attempt> {
  const error = `${MAX_STALLS} workers died or froze on this job. Check their memory, or lower memoryMb.`;
  const last: Attempt = { startedAt: Date.now(), seconds: 0, outcome: 'failed', attempt, error };
  await fleet.records.put({ ...((await fleet.records.get(job.id)) ?? blankRecord(job)), last });
  return last;
}

/** Returns `later` when the job has to go back to the queue, and `needless` when there is nothing to do. */
async function attemptQueued(
  { fleet, shutdown, leaseSeconds }: WorkerOptions,
  run: RunJob,
  queued: QueuedJob<Job>,
): Promise<Attempt | 'later' | 'needless'> {
  // The scheduler has the policy as it stands now, and is gone if the repository has left the fleet.
  const job = (await fleet.queue.getJobScheduler(queued.data.id))?.template?.data;
  if (!job) return 'needless';
  if (job.version > 1) throw new UnrecoverableError('The job was registered by a newer entropy. Upgrade this worker.');
  const lease = await takeLease(fleet.redis, `${fleet.prefix}:lease:${keyOf(job.target)}`, leaseSeconds * 1000);
  if (!lease) return 'later';
  try {
    if (await isCovered(fleet, queued)) return 'needless';
    const attempt = queued.attemptsMade + 1;
    if (queued.stalledCounter >= MAX_STALLS) return await giveUpOn(fleet, job, attempt);
    const signal = AbortSignal.any([shutdown.abandon, lease.lost]);
    const isLast = attempt >= (queued.opts.attempts ?? 1);
    return (await run(job, { attempt, isLast, signal, fence: lease.confirm })) ?? 'later';
  } finally {
    await lease.release();
  }
}

/** Takes jobs from the queue until it is told to stop. */
export async function runWorker(options: WorkerOptions): Promise<void> {
  const { fleet, machine, shutdown, concurrency } = options;
  const leaseMs = options.leaseSeconds * 1000;
  const run = createRunner(machine, fleet.records, fleet.makeCounter);
  const handle = async (queued: QueuedJob<Job>, token?: string): Promise<void> => {
    const attempt = await attemptQueued(options, run, queued).catch((error: Error) => {
      machine.log.error({ job: queued.data.id, error: error.message }, 'cannot run the job');
      throw error;
    });
    if (attempt === 'needless') return;
    if (attempt === 'later') {
      // This uses up none of the job's attempts.
      await queued.moveToDelayed(Date.now() + leaseMs / 4, token);
      throw new DelayedError();
    }
    if (attempt.outcome === 'retrying') throw new Error(attempt.error);
    if (attempt.outcome === 'failed') throw new UnrecoverableError(attempt.error);
  };
  const worker = new Worker<Job>(QUEUE_NAME, handle, {
    connection: fleet.redis,
    prefix: fleet.prefix,
    concurrency,
    lockDuration: leaseMs,
    stalledInterval: leaseMs,
    runRetryDelay: 1000,
    // Stalls are counted above, where giving up leaves a record.
    maxStalledCount: 1000,
    settings: { repeatStrategy },
  });
  worker.on('error', (error) => {
    if (fleet.redis.status === 'ready') machine.log.warn({ error: error.message }, 'queue error');
  });
  machine.log.info({ concurrency }, 'worker ready');

  await whenAborted(shutdown.stop);
  const overdue = whenAborted(shutdown.abandon).then(() => sleep(HAND_BACK_MS, undefined, { ref: false }));
  await Promise.race([worker.close(), overdue]);
}
