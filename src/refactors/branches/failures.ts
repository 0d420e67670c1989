import { hashOf } from '../../model/hash.ts';
import { DAY } from '../../model/time.ts';
import type { Project } from '../../workspace/project.ts';
import type { Change } from '../plan.ts';

/** What failed a check, so that it is not tried every night. An entry is `KEY@DAY`, with days counted from 1970. */
export interface Failures {
  /** Those that still stand: the ones asked about or added tonight. */
  entries: Set<string>;
  has(change: Change): boolean;
  add(change: Change): void;
}

/** The cause may lie in a file that the change does not touch, such as a flaky test, so nothing is ruled out for good. */
export const RETRY_DAYS = 30;

export function rememberFailures({ tree, settings }: Project, stored: Iterable<string>, now: number): Failures {
  const today = Math.floor(now / DAY);
  const recent = [...stored].filter((entry) => today - Number(entry.split('@')[1]) < RETRY_DAYS);
  const byKey = new Map(recent.map((entry) => [entry.split('@')[0], entry]));
  const entries = new Set<string>();
  const keyOf = ({ findings, files }: Change): string => {
    const contents = files.toSorted().map((file) => tree.files.get(file)?.hash);
    return hashOf(findings.map(({ fingerprint }) => fingerprint).sort(), contents, settings.verify);
  };
  return {
    entries,
    has(change) {
      const entry = byKey.get(keyOf(change));
      if (entry) entries.add(entry);
      return entry !== undefined;
    },
    add: (change) => void entries.add(`${keyOf(change)}@${today}`),
  };
}
