import { setTimeout as sleep } from 'node:timers/promises';
import { RateLimiterRes, type RateLimiterAbstract } from 'rate-limiter-flexible';
import type { RateLimits } from '../config/fleet.ts';
import type { RateBudget } from '../github/rate-budget.ts';

/** Makes a counter of points in fixed windows: in memory for a daemon, in Redis for a fleet. */
export type MakeCounter = (options: { keyPrefix: string; points: number; duration: number }) => RateLimiterAbstract;

type Request = Parameters<RateBudget['take']>[0];
type Reply = Parameters<RateBudget['observe']>[0];

/** What one GitHub account, a token or an App's installation, may still ask of GitHub. */
export interface Budget {
  /** Waits until the request fits. */
  take(request: Request, signal: AbortSignal): Promise<void>;
  /** Stops every user of the budget for as long as a reply asks. */
  observe(reply: Reply): Promise<void>;
}

/** Any period touches at most seven windows of a sixth its length, so a seventh of the limit in each never exceeds it. */
const slices = (limit: number, seconds: number): { points: number; duration: number } => ({
  points: Math.max(1, Math.floor(limit / 7)),
  duration: seconds / 6,
});

/** How long GitHub wants silence after a reply, in seconds. */
export function pauseAfter({ status, headers }: Reply, now: number): number {
  if (headers['retry-after'] !== undefined) return Number(headers['retry-after']) || 0;
  if (Number(headers['x-ratelimit-remaining']) === 0)
    return Math.max(0, Number(headers['x-ratelimit-reset']) - now / 1000) || 0;
  return status === 429 ? 60 : 0;
}

async function spend(counter: RateLimiterAbstract, account: string, cost: number, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    try {
      await counter.consume(account, Math.min(cost, counter.points));
      return;
    } catch (refusal) {
      if (!(refusal instanceof RateLimiterRes)) throw refusal;
      await sleep(refusal.msBeforeNext + 1, undefined, { signal });
    }
  }
  signal.throwIfAborted();
}

export function createBudget(makeCounter: MakeCounter, account: string, limits: RateLimits): Budget {
  const points = makeCounter({ keyPrefix: 'points', ...slices(limits.pointsPerMinute, 60) });
  const creations = makeCounter({ keyPrefix: 'creations', ...slices(limits.creationsPerHour, 3600) });
  const writes = makeCounter({
    keyPrefix: 'writes',
    points: Math.max(1, Math.floor(limits.writesPerSecond)),
    duration: Math.ceil(1 / limits.writesPerSecond),
  });
  const pause = makeCounter({ keyPrefix: 'pause', points: 1, duration: 1 });
  const pausedMs = async (): Promise<number> => (await pause.get(account))?.msBeforeNext ?? 0;
  return {
    async take({ method, url }, signal) {
      const isWrite = method !== 'GET' && method !== 'HEAD';
      if (method === 'POST' && !url.endsWith('/graphql')) await spend(creations, account, 1, signal);
      for (let wait = await pausedMs(); wait > 0; wait = await pausedMs()) await sleep(wait, undefined, { signal });
      await spend(points, account, isWrite ? 5 : 1, signal);
      if (isWrite) await spend(writes, account, 1, signal);
    },
    async observe(reply) {
      const seconds = Math.ceil(pauseAfter(reply, Date.now()));
      if (seconds > 0 && seconds * 1000 > (await pausedMs())) await pause.block(account, seconds);
    },
  };
}
