import type { Settings } from '../../config/schema.ts';
import type { GitHub } from '../../github/client.ts';
import { UserError } from '../../model/errors.ts';
import { isAncestor, resolveCommit, type Repository } from '../../workspace/git.ts';
import type { PullDesk } from './desk.ts';

/**
 * The commit that pull requests build on: the base branch's tip on origin. A checkout that lags behind would propose
 * again what was merged, and one that is ahead would publish commits that its owner has not pushed.
 */
export async function findBase(
  repository: Repository,
  github: GitHub,
  settings: Settings['pullRequests'],
): Promise<Pick<PullDesk, 'base' | 'baseBranch'>> {
  const { fullName, defaultBranch, archived } = await github.details();
  if (archived) throw new UserError(`${fullName} is archived, so nothing can be published to it. Leave out --publish.`);
  const baseBranch = settings.baseBranch ?? defaultBranch;
  const base = await github.remote(repository).fetchBranch(baseBranch);
  if (!base) throw new UserError(`origin has no branch ${baseBranch}. Push it, or set pullRequests.baseBranch.`);
  if (await isAncestor(repository, await resolveCommit(repository.root, 'HEAD'), base)) return { base, baseBranch };
  throw new UserError(
    `HEAD has commits that ${baseBranch} on origin lacks, and a pull request would publish them. ` +
      `Push them or switch to ${baseBranch}; to publish against another branch, set pullRequests.baseBranch.`,
  );
}
