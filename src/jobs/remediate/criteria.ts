import { listOf } from '../../model/words.ts';
import type { CheckCommand } from '../../refactors/verify/find-checks.ts';
import type { Task } from './task.ts';
import type { Verified } from './verification.ts';

/** What our own verification has shown so far. */
export interface Shown {
  /** The tester's case fails on the base. */
  caseFails?: boolean;
  /** Of the implementer's last tree that broke no rule and passed the case. */
  last?: Verified;
}

export interface Criterion {
  text: string;
  isMet(shown: Shown): boolean;
}

const onceVerified = (text: string): Criterion => ({ text, isMet: ({ last }) => last?.failures.length === 0 });

const OF_A_CASE: Criterion[] = [
  { text: 'A new test fails without the fix.', isMet: ({ caseFails }) => caseFails === true },
  { text: 'That test passes with the fix.', isMet: ({ last }) => last !== undefined },
];

export function criteriaOf({ needsCase, mustChange, fixes }: Task, checks: readonly CheckCommand[]): Criterion[] {
  const commands = checks.map(({ command }) => command);
  const criteria = needsCase ? [...OF_A_CASE] : [];
  if (mustChange) criteria.push(onceVerified(`The change touches one of: ${listOf(mustChange)}.`));
  if (fixes.length > 0) criteria.push(onceVerified('A scan no longer has the finding.'));
  criteria.push(onceVerified('A scan has no new finding.'));
  if (commands.length > 0) criteria.push(onceVerified(`The repository's checks pass: ${listOf(commands, Infinity)}.`));
  return criteria;
}
