import { RateLimiterMemory } from 'rate-limiter-flexible';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fleetFileSchema } from '../../src/config/fleet.ts';
import { createBudget, pauseAfter } from '../../src/scheduler/budget.ts';
import { takeLease } from '../../src/scheduler/redis/lease.ts';
import { openFleet } from '../../src/scheduler/redis/queue.ts';
import { startRedis } from '../support/fleet/redis.ts';
import { need } from '../support/programs.ts';

// The promise form of setTimeout is out of the fake clock's reach.
vi.mock('node:timers/promises', () => ({
  setTimeout: (ms, _value, { signal } = {}) =>
    new Promise((resolve, reject) => {
      setTimeout(resolve, ms).unref();
      signal?.addEventListener('abort', () => reject(new Error(`would wait ${Math.ceil(ms / 60_000)} min`)));
    }),
}));

const limits = fleetFileSchema.parse({}).rateLimits;
const create = { method: 'POST', url: '/repos/{owner}/{repo}/issues' };
const read = { method: 'GET', url: '/repos/{owner}/{repo}' };

const mostWithin = (times: number[], ms: number) =>
  Math.max(...times.map((start) => times.filter((time) => time >= start && time < start + ms).length));

test("no hour and no minute, wherever it starts, exceeds GitHub's secondary limits", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const timesOf = async (request, count: number) => {
    const budget = createBudget((options) => new RateLimiterMemory(options), 'token', limits);
    const times: number[] = [];
    const sending = (async () => {
      while (times.length < count) times.push(await budget.take(request, new AbortController().signal).then(Date.now));
    })();
    await vi.advanceTimersByTimeAsync(3 * 3_600_000);
    return sending.then(() => times);
  };
  const creations = await timesOf(create, 1000);
  expect(mostWithin(creations, 3_600_000)).toSatisfy((most) => most > 400 && most <= 500);
  expect(mostWithin(creations, 1000)).toBe(1);
  expect(mostWithin(await timesOf(read, 2000), 60_000)).toSatisfy((most) => most > 700 && most <= 900);
});

test.each([
  [403, { 'retry-after': '30' }, 30],
  [200, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '1600' }, 600],
  [200, { 'x-ratelimit-remaining': '7', 'x-ratelimit-reset': '1600' }, 0],
  [429, {}, 60],
  [403, {}, 0],
])('after %i with %j everyone waits %i seconds', (status, headers, seconds) => {
  expect(pauseAfter({ status, headers }, 1_000_000)).toBe(seconds);
});

test("workers share each account's budget and each repository's lease", async (context) => {
  need('redis-server', context);
  const redis = await startRedis();
  const [one, two] = await Promise.all([openFleet(redis.url, 'entropy'), openFleet(redis.url, 'entropy')]);
  onTestFinished(() => Promise.all([one.close(), two.close()]).then(redis.stop));
  const budget = (fleet, account: string) =>
    createBudget(fleet.makeCounter, account, { ...limits, creationsPerHour: 7 });
  const briefly = () => AbortSignal.timeout(1500);

  await budget(one, 'a').take(create, briefly());
  await budget(two, 'b').take(create, briefly());
  await budget(one, 'b').observe({ status: 403, headers: { 'retry-after': '120' } });
  await Promise.all([
    expect(budget(two, 'a').take(create, briefly())).rejects.toThrow('would wait 10 min'),
    expect(budget(two, 'b').take(read, briefly())).rejects.toThrow('would wait 2 min'),
    budget(two, 'a').take(read, briefly()),
  ]);

  const lease = (await takeLease(one.redis, 'lease', 60_000))!;
  expect(await takeLease(two.redis, 'lease', 60_000)).toBeUndefined();
  await one.redis.flushall();
  const successor = (await takeLease(two.redis, 'lease', 60_000))!;
  await expect(lease.confirm()).rejects.toThrow('lost');
  await lease.release();
  await successor.confirm();
  await successor.release();
  expect(await one.redis.exists('lease')).toBe(0);
});
