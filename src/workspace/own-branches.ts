import { UserError } from '../model/errors.ts';
import { findCommit, git, GitError, gitRecords, type Repository } from './git.ts';

export const BRANCH_PREFIX = 'entropy/';

/** A reserved domain, so that no host attributes our commits to somebody's account. */
export const OUR_AUTHOR = { name: 'entropy', email: 'bot@entropy-gc.invalid' };

/** The environment for git when it makes a commit of ours. */
export const OUR_IDENTITY = {
  GIT_AUTHOR_NAME: OUR_AUTHOR.name,
  GIT_AUTHOR_EMAIL: OUR_AUTHOR.email,
  GIT_COMMITTER_NAME: OUR_AUTHOR.name,
  GIT_COMMITTER_EMAIL: OUR_AUTHOR.email,
};

/** The commit of each of these refs, and of each ref below them. */
export async function readRefs(repository: Repository, ...refs: string[]): Promise<Map<string, string>> {
  const lines = await git(repository.root, ['for-each-ref', '--format=%(refname) %(objectname)', ...refs]);
  return new Map(
    lines
      .split('\n')
      .filter(Boolean)
      .map((line) => line.split(' ') as [string, string]),
  );
}

/** The commit of each `entropy/` branch: local ones, or those below another `prefix`, such as origin's. */
export async function listOwnBranches(repository: Repository, prefix = 'refs/heads/'): Promise<Map<string, string>> {
  const refs = await readRefs(repository, prefix + BRANCH_PREFIX);
  return new Map([...refs].map(([ref, commit]) => [ref.slice(prefix.length), commit]));
}

export async function isCheckedOut(repository: Repository, branch: string): Promise<boolean> {
  const format = '--format=%(worktreepath)';
  return (await git(repository.root, ['for-each-ref', format, `refs/heads/${branch}`])).trim() !== '';
}

/**
 * Whether a branch ending in `tip` holds nothing of a person's. Our branches are one commit long, so the tip
 * decides: adding, amending, rebasing and merging all leave another committer there.
 */
export async function isOwnCommit(repository: Repository, tip: string): Promise<boolean> {
  const [author, committer] = await gitRecords(repository.root, [
    'log',
    '-1',
    '-z',
    '--no-show-signature',
    '--format=%ae%x00%ce',
    tip,
    '--',
  ]);
  return author === OUR_AUTHOR.email && committer === OUR_AUTHOR.email;
}

export async function isFreeToMove(repository: Repository, branch: string, tip: string): Promise<boolean> {
  return (await isOwnCommit(repository, tip)) && !(await isCheckedOut(repository, branch));
}

/**
 * Points one of our local branches at `commit`, or deletes it. Returns false, having changed nothing, when a person
 * committed to it or has it checked out.
 */
export async function moveOwnBranch(
  repository: Repository,
  branch: string,
  commit: string | undefined,
): Promise<boolean> {
  const ref = `refs/heads/${branch}`;
  const tip = await findCommit(repository.root, ref);
  if (tip === commit) return true;
  if (tip && !(await isFreeToMove(repository, branch, tip))) return false;
  try {
    await git(repository.root, ['update-ref', ...(commit ? [ref, commit] : ['-d', ref]), tip ?? '']);
    return true;
  } catch (error) {
    const blocker = error instanceof GitError && /'refs\/heads\/([^']+)' exists/.exec(error.message)?.[1];
    if (!blocker) throw error;
    throw new UserError(`Git cannot make the branch ${branch} beside your branch ${blocker}. Rename ${blocker}.`);
  }
}
