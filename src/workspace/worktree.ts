import { randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { claim, readClaim } from './claim.ts';
import { git, type Repository } from './git.ts';
import { withLock } from './lock.ts';

const NAME = /^entropy-[0-9a-f]{12}$/;

/** By hand, not by `git worktree prune`, which would also forget a user's worktree on an unmounted disk. */
function remove(repository: Repository, dir: string): void {
  const name = path.basename(dir);
  if (!NAME.test(name)) return;
  for (const target of [dir, path.join(repository.privateDir, '..', 'worktrees', name)]) {
    rmSync(target, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Removes the worktrees of runs that were killed. */
export function clearAbandonedWorktrees(repository: Repository): void {
  const claims = path.join(repository.privateDir, 'worktrees');
  mkdirSync(claims, { recursive: true });
  for (const name of readdirSync(claims)) {
    const found = readClaim(path.join(claims, name));
    if (!found || found.held) continue;
    remove(repository, found.subject);
    rmSync(path.join(claims, name), { force: true });
  }
}

/** Checks a commit out in a temporary worktree, with a detached HEAD, for as long as `work` takes. */
export async function withWorktree<Result>(
  repository: Repository,
  commit: string,
  work: (checkout: Repository) => Promise<Result>,
): Promise<Result> {
  const name = `entropy-${randomBytes(6).toString('hex')}`;
  // Outside the repository: test runners skip paths with .git in them, and Node would find the original's packages.
  const root = path.join(realpathSync(tmpdir()), name);
  const release = claim(path.join(repository.privateDir, 'worktrees', name), root, () => remove(repository, root));
  try {
    mkdirSync(root, { mode: 0o700 });
    // Git fails on a worktree that another process is still registering.
    await withLock(repository, 'worktrees', () => {
      clearAbandonedWorktrees(repository);
      const whole = ['-c', 'core.sparseCheckout=false'];
      return git(repository.root, [...whole, 'worktree', 'add', '--quiet', '--detach', '--no-checkout', root, commit]);
    });
    await git(root, ['read-tree', '--reset', '-u', '--no-sparse-checkout', '--no-recurse-submodules', 'HEAD']);
    return await work({ root, privateDir: repository.privateDir });
  } finally {
    release();
  }
}
