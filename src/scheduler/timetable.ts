import { CronExpressionParser } from 'cron-parser';
import { validateDetailed } from 'node-cron';
import { messageOf, UserError } from '../model/errors.ts';
import { hashOf } from '../model/hash.ts';

export interface Timetable {
  cron: string;
  timezone: string;
  /** Every run starts this long after the time that `cron` names. */
  offsetSeconds: number;
}

/** The first run after a moment, in milliseconds. The daemon and the fleet both go by this. */
export function nextRun({ cron, timezone, offsetSeconds }: Timetable, after: number): number {
  const offset = offsetSeconds * 1000;
  const times = CronExpressionParser.parse(cron, { tz: timezone, currentDate: new Date(after - offset) });
  return times.next().getTime() + offset;
}

function zoneNamed(typed: string): string {
  try {
    return new Intl.DateTimeFormat('en', { timeZone: typed }).resolvedOptions().timeZone;
  } catch {
    throw new UserError(`"${typed}" is not a time zone. Use a name such as UTC or Europe/Berlin.`);
  }
}

function faultIn(timetable: Timetable): string | undefined {
  const fields = timetable.cron.split(' ').length;
  if (!timetable.cron.startsWith('@') && (fields < 5 || fields > 6)) return `it needs 5 or 6 fields, not ${fields}`;
  try {
    nextRun(timetable, Date.now());
    return validateDetailed(timetable.cron).errors[0]?.message;
  } catch (error) {
    return messageOf(error);
  }
}

export function parseTimetable(cron: string, timezone: string): Timetable {
  const timetable = { cron: cron.trim().replace(/\s+/g, ' '), timezone: zoneNamed(timezone), offsetSeconds: 0 };
  const fault = faultIn(timetable);
  if (fault === undefined) return timetable;
  throw new UserError(
    `"${cron}" is not a usable cron expression: ${fault}. ` +
      'Give "[second] minute hour day month weekday" in quotes, as in "17 3 * * *".',
  );
}

/** Any fixed moment will do: an offset that depended on the clock would move at each registration. */
const REFERENCE = Date.UTC(2024, 0, 1);

/** Returns a way to shift a timetable by an amount that is fixed for each name, and less than the time between runs. */
export function spreadOver(timetable: Timetable, minutes: number): (name: string) => Timetable {
  const first = nextRun(timetable, REFERENCE);
  const seconds = Math.min(minutes * 60, (nextRun(timetable, first) - first) / 1000);
  return (name) => {
    const share = parseInt(hashOf(name).slice(0, 8), 16) / 2 ** 32;
    return { ...timetable, offsetSeconds: Math.floor(share * seconds) };
  };
}
