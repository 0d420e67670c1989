import { UserError } from '../../model/errors.ts';
import { shortCommit } from '../../model/words.ts';
import { tierOf, type Tier } from '../../model/risk.ts';
import { changedFiles } from '../../refactors/commits.ts';
import { tryGit, type Repository } from '../../workspace/git.ts';
import { loadRiskPolicy, type LoadedPolicy } from '../../workspace/risk-policy.ts';
import { commitTree, type Tree } from '../../workspace/tree.ts';

/** A change as git alone shows it. Reading it runs none of the repository's code. */
export interface Change {
  repository: Repository;
  /** The tip of the base, which sets the rules: an old branch must not keep the rules of its day. */
  base: string;
  /** Where the change left the base, and so what it is compared with. */
  start: string;
  head: string;
  trees: Record<'base' | 'start' | 'head', Tree>;
  /** Both paths of a rename are here. */
  files: string[];
  policy: LoadedPolicy;
  tier: Tier;
}

export async function readChange(repository: Repository, base: string, head: string): Promise<Change> {
  const start = await tryGit(repository.root, ['merge-base', base, head]);
  if (!start) {
    throw new UserError(
      `${shortCommit(head)} and its base ${shortCommit(base)} share no commit here. ` +
        'In a shallow clone, fetch the whole history ("fetch-depth: 0" in Actions).',
    );
  }
  const [baseTree, startTree, headTree, changed] = await Promise.all([
    commitTree(repository, base),
    commitTree(repository, start),
    commitTree(repository, head),
    changedFiles(repository, start, head),
  ]);
  const files = changed.map(({ file }) => file);
  const policy = await loadRiskPolicy(baseTree);
  const trees = { base: baseTree, start: startTree, head: headTree };
  return { repository, base, start, head, trees, files, policy, tier: tierOf(policy, files) };
}
