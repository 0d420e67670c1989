import type { ChangedFile, Check } from '../../model/change.ts';
import { groupBy } from '../../model/collections.ts';
import type { Finding } from '../../model/finding.ts';
import type { Score } from '../../model/score.ts';
import type { Analysis } from '../../scanners/scan.ts';

/** What changes are made on, and compared with. */
export interface Base extends Analysis {
  /** A git tree or commit. */
  tree: string;
}

export interface Candidate {
  tree: string;
  files: ChangedFile[];
  /** The findings that must be gone. */
  fixes: readonly Finding[];
}

export interface Verdict {
  checks: Check[];
  /** The files that a failure points at, where it does. */
  suspects?: string[];
  /** The check itself broke, so no change is to blame and no smaller one is worth trying. */
  broken?: boolean;
  score?: Score;
}

/** One stage of verification. */
export type Step = (candidate: Candidate) => Promise<Verdict>;

export function failedCheck({ checks }: Verdict): Check | undefined {
  return checks.find(({ outcome }) => outcome === 'failed');
}

/** The items of `after` that `before` lacks. Two alike in `after` need two in `before`. */
export function beyond<Item>(after: readonly Item[], before: readonly Item[], keyOf: (item: Item) => string): Item[] {
  const unmatched = groupBy(before, keyOf);
  return after.filter((item) => unmatched.get(keyOf(item))?.pop() === undefined);
}
