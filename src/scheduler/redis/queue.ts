import { Queue, type JobsOptions, type RepeatStrategy } from 'bullmq';
import type { Redis } from 'ioredis';
import type { Logger } from 'pino';
import { RateLimiterRedis } from 'rate-limiter-flexible';
import { parseStored } from '../../store/stored-format.ts';
import type { MakeCounter } from '../budget.ts';
import type { Job } from '../job/job.ts';
import type { Entry } from '../plan.ts';
import { recordSchema, type JobRecord, type RecordStore } from '../records.ts';
import { nextRun } from '../timetable.ts';
import { connectRedis } from './connection.ts';

export const QUEUE_NAME = 'jobs';

interface Scheduler {
  job: Job;
  /** When its queued run is due. */
  next: number | undefined;
}

/** One fleet's share of a Redis server. Every key starts with `prefix`. */
export interface Fleet {
  redis: Redis;
  prefix: string;
  queue: Queue<Job>;
  records: RecordStore;
  makeCounter: MakeCounter;
  /** By job id. */
  schedulers(): Promise<Map<string, Scheduler>>;
  register(entry: Entry): Promise<void>;
  /** Queues a run outside the timetable, unless such a run is already queued or running. */
  enqueue(job: Job): Promise<void>;
  close(): Promise<void>;
}

/** BullMQ has no offset for cron patterns, and gives a strategy only the job's name, so the name carries it. */
const nameOf = ({ job, timetable }: Entry): string => `${job.kind} +${timetable.offsetSeconds}s`;

export const repeatStrategy: RepeatStrategy = (after, { pattern, tz }, name) =>
  nextRun({ cron: pattern!, timezone: tz!, offsetSeconds: Number(/\+(\d+)s$/.exec(name ?? '')?.[1] ?? 0) }, after);

/** The records say how each job ended, so the queue keeps only a few failures, for tools that inspect it. */
function optionsOf({ policy }: Job): JobsOptions {
  const backoff = { type: 'exponential', delay: policy.backoffSeconds * 1000, jitter: 0.25 };
  return { attempts: policy.attempts, backoff, removeOnComplete: true, removeOnFail: 1000 };
}

function recordsAt(redis: Redis, key: string): RecordStore {
  const parse = (text: string): JobRecord => parseStored(recordSchema, text, `A record under ${key} in Redis`);
  return {
    async get(id) {
      const text = await redis.hget(key, id);
      return text === null ? undefined : parse(text);
    },
    put: async (record) => void (await redis.hset(key, record.id, JSON.stringify(record))),
    all: async () => (await redis.hvals(key)).map(parse),
    remove: (id) => redis.hdel(key, id),
  };
}

/** Give `log` for a long-running process, which has to outlast Redis's outages. */
export async function openFleet(url: string, prefix: string, log?: Logger): Promise<Fleet> {
  const redis = await connectRedis(url, log);
  const queue = new Queue<Job>(QUEUE_NAME, { connection: redis, prefix, settings: { repeatStrategy } });
  queue.on('error', () => {
    // These repeat the connection's own errors, which are logged once there.
  });
  return {
    redis,
    prefix,
    queue,
    records: recordsAt(redis, `${prefix}:records`),
    makeCounter: (options) =>
      new RateLimiterRedis({ ...options, keyPrefix: `${prefix}:budget:${options.keyPrefix}`, storeClient: redis }),
    async schedulers() {
      // One that is removed while the list is read comes back empty.
      const all = (await queue.getJobSchedulers()).filter((scheduler) => scheduler?.template?.data);
      return new Map(all.map(({ key, next, template }) => [key, { job: template!.data!, next }]));
    },
    async register(entry) {
      const { job, timetable } = entry;
      const template = { name: nameOf(entry), data: job, opts: optionsOf(job) };
      await queue.upsertJobScheduler(job.id, { pattern: timetable.cron, tz: timetable.timezone }, template);
    },
    enqueue: async (job) => void (await queue.add(job.kind, job, { ...optionsOf(job), deduplication: { id: job.id } })),
    async close() {
      await queue.close();
      redis.disconnect();
    },
  };
}
