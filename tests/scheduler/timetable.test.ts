import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DEFAULT_POLICY } from '../../src/config/fleet.ts';
import { dueAt } from '../../src/scheduler/daemon.ts';
import { nextRun, parseTimetable, spreadOver } from '../../src/scheduler/timetable.ts';

const next = (cron: string, zone: string, after: string) =>
  new Date(nextRun(parseTimetable(cron, zone), Date.parse(after))).toISOString();

test.each([
  ['17 3 * * *', 'UTC', '2027-01-05T03:17:00Z', '2027-01-06T03:17:00.000Z'],
  [' */10  * * * * * ', 'UTC', '2027-01-05T03:17:01Z', '2027-01-05T03:17:10.000Z'],
  ['0 3 * * MON', 'europe/berlin', '2027-01-05T00:00:00Z', '2027-01-11T02:00:00.000Z'],
  ['@daily', 'UTC', '2027-01-05T03:17:00Z', '2027-01-06T00:00:00.000Z'],
  // 02:30 does not exist on the night when the clocks go forward, and the run still takes place.
  ['30 2 * * *', 'Europe/Berlin', '2027-03-27T12:00:00Z', '2027-03-28T01:30:00.000Z'],
  // It exists twice when they go back, and there is one run.
  ['30 2 * * *', 'Europe/Berlin', '2027-10-31T00:30:01Z', '2027-11-01T01:30:00.000Z'],
])('"%s" in %s after %s', (cron, zone, after, expected) => {
  expect(next(cron, zone, after)).toBe(expected);
});

test.each(['', 'nightly', '0 3 * *', '61 * * * *', '0 0 30 2 *', '* * * * * * *', '*/0 * * * *', 'H 3 * * *'])(
  '"%s" is refused',
  (cron) => {
    expect(() => parseTimetable(cron, 'UTC')).toThrow(`"${cron}" is not a usable cron expression`);
  },
);

test('start times are spread evenly, stay put, and keep one run for each time named', () => {
  const spread = spreadOver(parseTimetable('17 3 * * *', 'UTC'), 60);
  const minutes = Array.from({ length: 600 }, (_, index) => Math.floor(spread(`acme/app-${index}`).offsetSeconds / 60));
  expect(new Set(minutes)).toEqual(new Set(Array.from({ length: 60 }, (_, minute) => minute)));
  const everyTenSeconds = spreadOver(parseTimetable('*/10 * * * * *', 'UTC'), 60);
  const holds = fc.property(fc.string(), fc.integer({ min: 1e12, max: 2e12 }), (name, now) => {
    const timetable = everyTenSeconds(name);
    const first = nextRun(timetable, now);
    expect(timetable).toEqual(everyTenSeconds(name));
    expect(first > now && first <= now + 10_000).toBe(true);
    expect(first % 10_000).toBe(timetable.offsetSeconds * 1000);
    expect(nextRun(timetable, first)).toBe(first + 10_000);
  });
  fc.assert(holds, { seed: 1, numRuns: 50 });
});

test('a daemon owes one run however many it missed, and retries with growing waits', () => {
  const entry = { job: { policy: DEFAULT_POLICY }, timetable: parseTimetable('0 3 * * *', 'UTC') };
  const due = (record) => new Date(dueAt(entry, { since: Date.parse('2027-01-01T12:00Z'), ...record })).toISOString();
  const last = { startedAt: Date.parse('2027-01-09T10:00Z'), seconds: 60, outcome: 'done', attempt: 1 };
  expect(due({})).toBe('2027-01-02T03:00:00.000Z');
  expect(due({ last })).toBe('2027-01-10T03:00:00.000Z');
  expect(due({ last: { ...last, outcome: 'failed' } })).toBe('2027-01-10T03:00:00.000Z');
  expect(due({ last: { ...last, outcome: 'retrying' } })).toBe('2027-01-09T10:02:00.000Z');
  expect(due({ last: { ...last, outcome: 'retrying', attempt: 3 } })).toBe('2027-01-09T10:05:00.000Z');
  expect(due({ last, askedAt: Date.parse('2027-01-09T11:00Z') })).toBe('2027-01-09T11:00:00.000Z');
  expect(due({ last, askedAt: Date.parse('2027-01-09T09:00Z') })).toBe('2027-01-10T03:00:00.000Z');
});
