import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gapsSchema } from '../../../src/config/gaps.ts';
import { readClock, type Interval } from '../../../src/model/gaps/clock.ts';
import { parseForm } from '../../../src/model/gaps/form.ts';
import { readGap } from '../../../src/model/gaps/gap.ts';
import { parseSeverity, severityOfLabel } from '../../../src/model/gaps/severity.ts';
import { summariseGaps } from '../../../src/model/gaps/summary.ts';
import type { Ticket } from '../../../src/model/gaps/ticket.ts';
import { parsePastTime } from '../../../src/model/gaps/typed-time.ts';
import { DAY } from '../../../src/model/time.ts';
import { withUpdate } from '../../../src/store/local-gaps.ts';

const day = (days: number) => new Date(Date.UTC(2024, 2, 1) + days * DAY);

/** A high gap (3 days to fix) opened on day 0, after some changes, as it stands on a day. */
function after(changes: Record<number, Parameters<typeof withUpdate>[1]>, today: number, id = '1') {
  const lists = { labels: [], assignees: [], events: [], notes: [] };
  let ticket: Ticket = {
    id,
    title: '',
    body: 'Severity: high',
    createdAt: day(0).toISOString(),
    state: 'open',
    ...lists,
  };
  for (const [days, change] of Object.entries(changes))
    ticket = withUpdate(ticket, change, day(Number(days)).toISOString());
  return readGap(ticket, gapsSchema.parse({}), day(today));
}

const [pause, resume] = [{ addLabels: ['sla:paused'] }, { removeLabels: ['sla:paused'] }];
const [close, reopen, low] = [{ state: 'completed' }, { state: 'open' }, { addLabels: ['P3'] }] as any[];

test.each([
  ['running', {}, 2, 'ok', 3],
  ['three quarters gone', {}, 2.25, 'at-risk', 3],
  ['paused', { 1: pause }, 50, 'ok', 52],
  ['paused and resumed', { 1: pause, 11: resume }, 14, 'breached', 13],
  ['paused too late', { 4: pause }, 50, 'breached', 3],
  ['finished in time', { 3: close }, 50, 'met', 3],
  ['finished late', { 4: close }, 50, 'breached', 3],
  ['lowered', { 4: low }, 5, 'ok', 30],
  ['lowered after a late finish', { 0: { addLabels: ['P1'] }, 4: close, 5: low }, 6, 'breached', 3],
  ['raised', { 2: { addLabels: ['sev: Critical'] } }, 2, 'breached', 1],
  ['reopened', { 1: close, 20: reopen }, 21, 'ok', 22],
  ['not planned', { 1: { state: 'not_planned' } }, 50, 'ok', 3],
] as const)('the fix clock when %s', (_, changes, today, status, due) => {
  expect(after(changes as any, today).sla.fix).toMatchObject({ status, due: day(due).toISOString() });
});

test('a clock counts just the hours in which it is not stopped, and is breached just when past its due time', () => {
  const hour = fc.nat(60);
  const stops = fc.array(fc.tuple(hour, hour).map(([a, b]) => [Math.min(a, b), Math.max(a, b)]));
  const property = fc.property(stops, hour, fc.integer({ min: 1, max: 48 }), (stopped, end, budget) => {
    const counted = Array.from({ length: end }, (_, at) => at).filter(
      (at) => !stopped.some(([a, b]) => a <= at && at < b),
    );
    const inMs = stopped.map((stop) => stop.map((at) => (at * DAY) / 24) as Interval);
    const clock = readClock({
      start: 0,
      end: (end * DAY) / 24,
      state: 'running',
      stops: inMs,
      budgetDays: budget / 24,
      atRisk: 1,
    });
    expect(clock.days * 24).toBeCloseTo(counted.length);
    expect(clock.status === 'breached').toBe(counted.length > budget);
    const dueHour = counted.length >= budget ? counted[budget - 1] + 1 : end + budget - counted.length;
    expect(Date.parse(clock.due)).toBe((dueHour * DAY) / 24);
  });
  fc.assert(property, { seed: 1 });
});

test('the summary puts the most urgent first, and gives attainment and times', () => {
  const closed = [1, 2, 9].map((days) => after({ [days]: close }, 10, `closed ${days}`));
  const summary = summariseGaps([...closed, after({ 0: low }, 10, 'calm'), after({}, 10, 'late')]);
  expect(summary.gaps.slice(0, 2).map(({ id }) => id)).toEqual(['late', 'calm']);
  expect(summary).toMatchObject({ open: 2, breached: 1, figures: { fix: { attainment: 0.5, medianDays: 2 } } });
  expect(summary.figures.fix.p90Days).toBeCloseTo(7.6);
});

test('severities are read as people type them', () => {
  const typed = ['P0', 'SEV-1', 'p1', 'sev: High', '🟠 Major (no workaround)', 'P1 - Critical', 'Low', 'soon'];
  expect(typed.map(parseSeverity).join()).toBe('critical,critical,high,high,high,critical,low,');
  const labels = ['priority/P2', 'severity:low', 'high-contrast', 'semver: major', 's3', 'bug'];
  expect(labels.map(severityOfLabel).join()).toBe('medium,low,,,,');
});

test('forms are read with empty fields, CRLF, other headings and no headings', () => {
  const filed =
    '### Severity\r\n\r\n- [ ] high\r\n- [x] Low\r\n\r\n### Steps to reproduce\r\n\r\n_No response_\r\n\r\n### Paths\r\n\r\nNone';
  expect(parseForm('', filed)).toEqual({ severity: 'low', paths: [] });
  const typed =
    'It throws at src\\cart\\total.ts:12.\n**Sev:** P1\n## how to reproduce\n```\nseverity: low\n```\n## Notes\nx';
  expect(parseForm('', typed)).toMatchObject({
    severity: 'high',
    steps: 'severity: low',
    paths: ['src/cart/total.ts'],
  });
  expect(parseForm('[P0] Down', '').severity).toBe('critical');
});

test('dates are read in UTC, and doubtful ones are refused', () => {
  const read = (typed: string) => {
    const parsed = parsePastTime(typed, day(30).getTime());
    return 'time' in parsed ? (parsed.time - day(0).getTime()) / DAY : parsed.problem;
  };
  for (const typed of [
    '2024-03-15',
    '2024/3/15',
    '15.03.2024',
    '3/15/2024',
    'March 15, 2024',
    '1710460800',
    '2024-03-15T02:00+02:00',
  ]) {
    expect(read(typed), typed).toBe(14);
  }
  expect(read('2 days ago')).toBe(28);
  expect(['03/02/2024', '2024-02-30', '2025-01-01'].map(read).join()).toMatch(/day\/month.*not a date.*future/);
});
