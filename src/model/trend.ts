import type { Score } from './score.ts';

/** What a score was measured with. Two scores are comparable only when all three agree. */
export interface Yardstick {
  formula: number;
  /** The version of entropy, whose rules may find more or less than another's. */
  entropy: string;
  /** A hash of the settings that decide findings. */
  settings: string;
}

/** The score of one commit. */
export interface ScoreRecord extends Score, Yardstick {
  version: 1;
  commit: string;
  /** The commit's date, in ISO form. */
  date: string;
  acceptedDebt: number;
}

/** How a score differs from an earlier record. */
export interface ScoreChange {
  since: ScoreRecord;
  value: number;
  debt: number;
  /** Set when the two were measured differently, as in "settings changed". */
  caveat?: string;
}

/** Says what differs between two yardsticks, if anything does. */
export function yardstickChange(before: Yardstick, after: Yardstick): string | undefined {
  const changes = [
    before.formula !== after.formula && 'formula changed',
    before.settings !== after.settings && 'settings changed',
    before.entropy !== after.entropy && 'entropy version changed',
  ];
  return changes.filter(Boolean).join(', ') || undefined;
}

export function changeSince(since: ScoreRecord | undefined, now: Score & Yardstick): ScoreChange | undefined {
  if (!since) return undefined;
  const value = Math.round((now.value - since.value) * 10) / 10;
  return { since, value, debt: now.debt - since.debt, caveat: yardstickChange(since, now) };
}

/** "+1.5", "−3", "0". */
export function signed(amount: number): string {
  return amount > 0 ? `+${amount}` : String(amount).replace('-', '−');
}
