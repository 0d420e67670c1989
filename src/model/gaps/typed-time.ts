import { parse } from 'chrono-node/en';
import { HOUR } from '../time.ts';

export type TypedTime = { time: number } | { problem: string };

const EXAMPLE = 'Write it as 2026-03-05 or 2026-03-05T14:30Z.';

/** A date in a time zone ahead of UTC may look this far ahead. */
const ZONE_SLACK = 14 * HOUR;

function readWords(typed: string, now: number): number | undefined {
  const [found] = parse(typed, { instant: new Date(now), timezone: 0 });
  if (!found || found.text.length < typed.length / 2) return undefined;
  const time = found.start.date().getTime();
  if (found.start.isCertain('hour')) return time;
  // The library takes a bare date for noon.
  return time === now ? now : new Date(time).setUTCHours(0, 0, 0, 0);
}

/** Reads a past time as people and alerting tools write it. With no zone it is UTC. */
export function parsePastTime(text: string, now: number): TypedTime {
  const typed = text.trim().slice(0, 100);
  const [, first, second] = /\b(?<![\d./-])(\d\d?)[./-](\d\d?)[./-]\d{2,4}\b/.exec(typed)?.map(Number) ?? [];
  if (first && second && first !== second && Math.max(first, second) <= 12) {
    return { problem: `"${typed}" could be day/month or month/day. ${EXAMPLE}` };
  }
  const time = /^\d{10}(\d{3})?$/.test(typed) ? Number(typed.padEnd(13, '0')) : readWords(typed, now);
  if (time === undefined || !(time > 0)) return { problem: `"${typed}" is not a date. ${EXAMPLE}` };
  if (time > now + ZONE_SLACK)
    return { problem: `"${typed}" is in the future. Give the time the failure was noticed.` };
  return { time: Math.min(time, now) };
}
