import { readdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../../model/errors.ts';
import { findCommit, git, GitError, type Repository } from '../../workspace/git.ts';
import { openRemote, trackingRef } from '../../workspace/remote.ts';
import type { ClonePlace } from './job.ts';

type Credentials = () => Promise<Record<string, string>>;

const NO_ACCESS =
  /not found|does not appear to be a git repository|Authentication failed|could not read Username|Permission denied/i;

/** A killed job leaves its lock files. The caller has the clone to itself, so none of them is in use. */
async function clearLocks(gitDir: string): Promise<void> {
  const refs = await readdir(path.join(gitDir, 'refs'), { recursive: true }).catch(() => []);
  const files = [...(await readdir(gitDir)), ...refs.map((file) => path.join('refs', file))];
  for (const file of [...files.filter((name) => name.endsWith('.lock')), 'entropy/locks']) {
    await rm(path.join(gitDir, file), { recursive: true, force: true });
  }
}

async function defaultBranchOf(
  root: string,
  url: string,
  credentials: Credentials,
): Promise<{ branch: string; commit: string }> {
  const answer = await git(root, ['ls-remote', '--symref', 'origin', 'HEAD'], { env: await credentials() }).catch(
    (error: unknown) => {
      if (!(error instanceof GitError && NO_ACCESS.test(error.message))) throw error;
      throw new UserError(`Cannot read ${url}. Check the name and this machine's access to it. ${error.message}`);
    },
  );
  const [, branch, commit] = /^ref: refs\/heads\/(\S+)\tHEAD\n(\w+)\tHEAD$/m.exec(answer) ?? [];
  if (!branch || !commit) throw new UserError(`${url} has no commits on its default branch yet.`);
  return { branch, commit };
}

/**
 * Makes or updates a clone, and checks out the default branch. Every step can be repeated, so a job that was killed
 * at any point leaves nothing that the next one trips over.
 */
export async function updateClone(
  url: string,
  { gitDir, workDir }: ClonePlace,
  credentials: Credentials,
): Promise<Repository> {
  const root = path.join(workDir, 'checkout');
  const repository = { root, privateDir: path.join(gitDir, 'entropy') };
  await clearLocks(gitDir);
  // Written afresh, since the repository's code could have changed them during the last run.
  for (const file of [path.join(gitDir, 'config'), path.join(root, '.git')]) await rm(file, { force: true });
  await git(workDir, ['init', '--quiet', '--template=', '--separate-git-dir', gitDir, root]);
  await git(root, ['remote', 'add', '--', 'origin', url]);
  const { branch, commit } = await defaultBranchOf(root, url, credentials);
  const tracking = trackingRef(branch);
  if ((await findCommit(root, tracking)) !== commit) {
    await openRemote(repository, 'origin', credentials).fetch([`refs/heads/${branch}:${tracking}`]);
    await git(root, ['-c', 'gc.autoDetach=false', 'gc', '--auto', '--quiet']);
  }
  await git(root, ['symbolic-ref', trackingRef('HEAD'), tracking]);
  await git(root, ['checkout', '--quiet', '--force', '--no-recurse-submodules', '-B', branch, tracking, '--']);
  return repository;
}
