/** Lengths of time, in milliseconds. */
export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

/** Git counts in seconds. */
export const DAY_SECONDS = DAY / 1000;

/** A time from git, in ISO form. */
export function isoTime(seconds: number): string {
  return new Date(seconds * 1000).toISOString().replace('.000', '');
}

/** `2026-03-05`, from a time in ISO form. */
export const dayOf = (time: string): string => time.slice(0, 10);

/** `2026-03-05 14:00 UTC`, from a time in ISO form. */
export function showTime(time: string): string {
  return `${dayOf(time)} ${time.slice(11, 16)} UTC`;
}
