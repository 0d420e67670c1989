import type { Repository } from '../../../workspace/git.ts';
import { isFixOfSource, isGuard } from '../../../workspace/fix-commits.ts';
import { readCommits, type LoggedCommit } from '../../../workspace/history.ts';
import { folderOf, nameOf } from '../../../workspace/paths.ts';
import { isSource } from '../../../workspace/roles.ts';
import { changesBehaviour } from './behaviour.ts';

/** More commits than this between two runs are read only from the newest. */
const MAX_COMMITS = 5000;

/** For each commit, the one on the main line that brought it: a test elsewhere in its pull request counts. */
function mergeOfEach(commits: readonly LoggedCommit[]): Map<string, LoggedCommit> {
  const byId = new Map(commits.map((commit) => [commit.id, commit]));
  const mainLine: LoggedCommit[] = [];
  for (let commit = commits[0]; commit; commit = byId.get(commit.parents[0] ?? '')) mainLine.push(commit);
  const merges = new Map<string, LoggedCommit>();
  for (const merge of mainLine.toReversed()) {
    const waiting = [merge.id];
    for (const id of waiting) {
      if (merges.has(id) || !byId.has(id)) continue;
      merges.set(id, merge);
      waiting.push(...byId.get(id)!.parents);
    }
  }
  return merges;
}

/** What a file and its test have in common: `cart` for cart.ts, cart.test.ts and cart/index.ts. */
function stemOf(file: string): string {
  const stem = nameOf(file).split('.')[0]!;
  return stem === 'index' ? nameOf(folderOf(file)) : stem;
}

/** The fixes and reverts in a range that changed source, with no test or rule then or since. Oldest first. */
export async function findUncasedFixes(repository: Repository, range: string[]): Promise<LoggedCommit[]> {
  const commits = await readCommits(repository.root, ['--topo-order', `--max-count=${MAX_COMMITS}`, ...range]);
  const merges = mergeOfEach(commits);
  const testedLater = new Set<string>();
  const fixes: LoggedCommit[] = [];
  for (const commit of commits) {
    const sources = commit.files.filter(isSource);
    const guarded =
      [...commit.files, ...(merges.get(commit.id)?.files ?? [])].some(isGuard) ||
      sources.some((file) => testedLater.has(stemOf(file)));
    if (commit.parents.length === 1 && isFixOfSource(commit) && !guarded) fixes.push(commit);
    // Tests that come with another change are about that change.
    if (sources.length === 0) for (const file of commit.files.filter(isGuard)) testedLater.add(stemOf(file));
  }
  const uncased: LoggedCommit[] = [];
  for (const fix of fixes.toReversed()) if (await changesBehaviour(repository, fix.id)) uncased.push(fix);
  return uncased;
}

/** Fixes that change the same source file go together, as one attempt after another at one fault. */
export function groupFixes(fixes: readonly LoggedCommit[]): LoggedCommit[][] {
  const groupOf = new Map<string, LoggedCommit[]>();
  const groups: LoggedCommit[][] = [];
  for (const fix of fixes) {
    const sources = fix.files.filter(isSource);
    const group = sources.map((file) => groupOf.get(file)).find(Boolean) ?? [];
    if (group.length === 0) groups.push(group);
    group.push(fix);
    // Only its first fix names a group's files, or groups would chain through every busy file.
    if (group.length === 1) for (const file of sources) groupOf.set(file, group);
  }
  return groups;
}
