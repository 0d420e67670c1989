import type { Score } from '../../model/score.ts';

/** Whether a scan keeps to one limit, and a sentence that says so. */
export interface LimitCheck {
  passed: boolean;
  message: string;
}

const HINT = '"entropy report --format markdown" lists the fixes that gain most.';

export function checkLimits({ value, debt }: Score, minScore?: number, maxDebt?: number): LimitCheck[] {
  const messages = [
    minScore !== undefined && value < minScore && `The score, ${value}, is below the minimum of ${minScore}.`,
    maxDebt !== undefined && debt > maxDebt && `The debt, ${debt}, is above the maximum of ${maxDebt}.`,
  ];
  return messages.flatMap((message) => (message ? [{ passed: false, message: `${message} ${HINT}` }] : []));
}
