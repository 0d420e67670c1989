import type { Logger } from 'pino';
import type { Login } from '../../github/login.ts';
import { memoize } from '../../model/collections.ts';
import { messageOf } from '../../model/errors.ts';
import { createBudget, type Budget, type MakeCounter } from '../budget.ts';
import type { Metrics } from '../monitor.ts';
import { blankRecord, type Attempt, type RecordStore } from '../records.ts';
import type { Clones } from './disk.ts';
import { failureOf, type Failure, type Job, type Success } from './job.ts';
import { runInProcess } from './process.ts';
import { superviseJob } from './supervisor.ts';

/** What a daemon and a worker have in common. */
export interface Machine {
  log: Logger;
  metrics: Metrics;
  login: Login | undefined;
  clones: Clones;
  jobUid?: number;
}

export interface Turn {
  /** Counts from 1. */
  attempt: number;
  /** No further attempt will follow a failure. */
  isLast: boolean;
  /** Abandons the job. */
  signal: AbortSignal;
  /** Awaited before each request to GitHub and each use of the token. It throws unless the job may go on. */
  fence?(): Promise<void>;
}

/** Makes one attempt at a job, and records it. An abandoned attempt leaves no record and returns nothing. */
export type RunJob = (job: Job, turn: Turn) => Promise<Attempt | undefined>;

const MAX_ERROR_LENGTH = 2000;

function toAttempt({ attempt, isLast }: Turn, startedAt: number, ending: Success | Failure): Attempt {
  const common = { startedAt, seconds: (Date.now() - startedAt) / 1000, attempt };
  if (ending.outcome !== 'failed') return { ...common, outcome: ending.outcome };
  const outcome = ending.passing && !isLast ? 'retrying' : 'failed';
  return { ...common, outcome, error: ending.error.slice(0, MAX_ERROR_LENGTH) };
}

export function createRunner(machine: Machine, records: RecordStore, makeCounter: MakeCounter): RunJob {
  const { metrics, clones, login } = machine;
  // A counter in memory lasts only as long as its object.
  const counters = memoize((options: string) => makeCounter(JSON.parse(options)));

  const perform = async (job: Job, turn: Turn, log: Logger): Promise<Success | Failure> => {
    const budgetOf = (account: string): Budget =>
      createBudget((options) => counters(JSON.stringify(options)), account, job.rateLimits);
    const supervision = await superviseJob(job, { login, budgetOf, metrics, log, ...turn });
    const { signal } = turn;
    const ending = await clones.use(job.target, signal, (place) =>
      runInProcess({ ...supervision, job, place, signal, uid: machine.jobUid }),
    );
    return ending.outcome === 'failed' ? { ...ending, error: supervision.redact(ending.error) } : ending;
  };

  const boundDisk = async ({ target, kind, policy }: Job, attempt: Attempt, log: Logger): Promise<void> => {
    if (target.kind === 'path') return;
    const grew = kind === 'nightly' && attempt.outcome !== 'unchanged';
    // Only a nightly run that succeeds is sure to push what earlier runs kept to themselves.
    const pushedAll = kind === 'nightly' && !attempt.error;
    const onlyCopy = policy.publish && !pushedAll ? undefined : !policy.publish;
    const excess = await clones.account(target, { grew, onlyCopy });
    if (excess > 0) log.warn({ excessKb: excess }, 'over the disk limit: the rest is in use or unpublished');
  };

  return async (job, turn) => {
    const log = machine.log.child({ repository: job.target.name, kind: job.kind, attempt: turn.attempt });
    const startedAt = Date.now();
    log.info('job started');
    metrics.running.inc();
    const ending = await perform(job, turn, log).catch(failureOf);
    metrics.running.dec();
    if (turn.signal.aborted && ending.outcome === 'failed') {
      log.warn({ reason: messageOf(turn.signal.reason) }, 'job abandoned');
      metrics.jobs.inc({ kind: job.kind, outcome: 'abandoned' });
      return undefined;
    }
    const last = toAttempt(turn, startedAt, ending);
    const known = (await records.get(job.id)) ?? blankRecord(job);
    const result = ending.outcome === 'failed' ? undefined : ending.result;
    await records.put({ ...known, last, result: result ? { ...result, at: Date.now() } : known.result });
    await boundDisk(job, last, log).catch((error: unknown) =>
      log.error({ error: messageOf(error) }, 'cannot free disk space'),
    );
    const { outcome, seconds, error } = last;
    metrics.jobs.inc({ kind: job.kind, outcome });
    metrics.seconds.observe({ kind: job.kind }, seconds);
    log[error ? 'error' : 'info']({ outcome, seconds, error, ...result }, 'job ended');
    return last;
  };
}
