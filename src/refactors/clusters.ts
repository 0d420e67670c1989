import { append, groupBy, memoize } from '../model/collections.ts';
import type { Finding } from '../model/finding.ts';
import type { Project } from '../workspace/project.ts';
import { deadUsers } from './kinds/dead-code.ts';

export interface Clusters {
  /** Findings that are best fixed in one change. */
  groups: Finding[][];
  /** A finding and all that must be fixed with it. */
  needs(finding: Finding): Finding[];
}

/** Findings with the same key are fixed by the very same edit. */
function sameEditKey({ remedy, file, symbol = '', fingerprint }: Finding): string {
  if (remedy?.kind === 'move-type') return `${remedy.from} ${remedy.name}`;
  if (remedy?.kind === 'use-index') return `${file} ${remedy.specifier}`;
  // A package goes together with its types.
  if (remedy?.kind === 'remove-dependency') return `${file} ${symbol.replace(/^@types\/|^@/, '').replace('__', '/')}`;
  return fingerprint;
}

function reachedFrom(start: Finding, next: (finding: Finding) => readonly Finding[]): Finding[] {
  const found = new Set([start]);
  for (const finding of found) for (const other of next(finding)) found.add(other);
  return [...found];
}

/** Each change parses its file anew, so a file with many dead exports is cleaned in no more than this many. */
const MAX_CHANGES_PER_FILE = 12;

/** Findings that are independent, and are fixed together all the same. */
function bundlesOf(fixable: readonly Finding[]): Finding[][] {
  return [...groupBy(fixable, ({ file, remedy }) => `${file} ${remedy?.kind}`).values()].flatMap((alike) => {
    // Edits by offset must be made to a file all at once.
    if (alike[0]!.edits) return [alike];
    const size = alike[0]!.rule === 'dead/export' ? Math.ceil(alike.length / MAX_CHANGES_PER_FILE) : 1;
    return [...groupBy(alike.keys(), (index) => Math.floor(index / size)).values()].map((indexes) =>
      indexes.map((index) => alike[index]!),
    );
  });
}

/** Groups the `fixable` findings. Dead code may also be tied to any other of `all`, which then holds it in place. */
export function clusterFindings(project: Project, fixable: readonly Finding[], all: readonly Finding[]): Clusters {
  const usersOf = deadUsers(project, all);
  const twins = groupBy(fixable, sameEditKey);
  const tiedTo = memoize((finding: Finding) => {
    const isDead = finding.rule === 'dead/file' || finding.rule === 'dead/export';
    return isDead ? usersOf(finding) : (twins.get(sameEditKey(finding)) ?? []);
  });
  const neighbours = new Map<Finding, Finding[]>();
  const join = (finding: Finding, others: readonly Finding[]): void => {
    for (const other of others) {
      append(neighbours, finding, other);
      append(neighbours, other, finding);
    }
  };
  for (const finding of fixable) join(finding, tiedTo(finding));
  for (const [first, ...others] of bundlesOf(fixable)) join(first!, others);
  const waiting = new Set(fixable);
  const groups: Finding[][] = [];
  for (const finding of waiting) {
    groups.push(reachedFrom(finding, (each) => neighbours.get(each) ?? []).filter((each) => waiting.delete(each)));
  }
  return { groups, needs: memoize((finding: Finding) => reachedFrom(finding, tiedTo)) };
}
