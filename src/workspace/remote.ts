import { setTimeout } from 'node:timers/promises';
import { UserError } from '../model/errors.ts';
import { git, GitError, type Repository } from './git.ts';
import { readRefs } from './own-branches.ts';

/** The repository's `origin`, with credentials. */
export interface Remote {
  /** Fetches `source:destination` refspecs, whatever the destinations held. */
  fetch(refspecs: readonly string[]): Promise<void>;
  /** Updates `origin/NAME` for one branch, and returns its commit, or nothing when there is no such branch. */
  fetchBranch(branch: string): Promise<string | undefined>;
  /**
   * Sets a branch to `commit`, or deletes it, provided that it still is at `expected` (absent, if that is undefined).
   * Returns false when someone else moved it first.
   */
  push(branch: string, commit: string | undefined, expected: string | undefined): Promise<boolean>;
}

export const trackingRef = (branch: string): string => `refs/remotes/origin/${branch}`;

const ATTEMPTS = 3;

/** Git's and GitHub's words for a no that trying again cannot change. */
const REFUSED =
  /Authentication failed|could not read Username|Permission (to \S+ )?denied|access .*not granted|declined/i;

const REMEDY =
  "Give the token write access to the repository's contents, and exempt entropy/** and entropy-state from its branch rules.";

/** `credentials` gives git's environment, and is asked each time because tokens expire. */
export function openRemote(
  repository: Repository,
  url: string,
  credentials: () => Promise<Record<string, string>> = async () => ({}),
): Remote {
  const { root } = repository;
  const talk = async (args: string[]): Promise<string> =>
    git(root, args, { env: { LC_ALL: 'C', ...(await credentials()) } }).catch((error: unknown) => {
      throw error instanceof GitError && REFUSED.test(error.message)
        ? new UserError(`${error.message}\n${REMEDY}`)
        : error;
    });

  const fetch = (refspecs: readonly string[]): Promise<void> =>
    withAttempts(async () => {
      const quietly = ['--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules', '--no-auto-gc'];
      await talk(['fetch', ...quietly, '--force', '--prune', '--', url, ...refspecs]);
    });

  const fetchBranch = async (branch: string): Promise<string | undefined> => {
    // A pattern may match nothing, where a plain name would be an error.
    await fetch([`refs/heads/${branch}*:${trackingRef(branch)}*`]);
    return (await readRefs(repository, trackingRef(branch))).get(trackingRef(branch));
  };

  const push: Remote['push'] = (branch, commit, expected) =>
    withAttempts(async () => {
      const ref = `refs/heads/${branch}`;
      const alone = ['--no-follow-tags', '--no-signed', '--recurse-submodules=no'];
      const lease = `--force-with-lease=${ref}:${expected ?? ''}`;
      try {
        await talk(['push', '--quiet', ...alone, lease, '--', url, `${commit ?? ''}:${ref}`]);
      } catch (error) {
        // The branch itself tells a lost reply from a lost race and from a real failure.
        const now = await fetchBranch(branch);
        if (now === expected && now !== commit) throw error;
        return now === commit;
      }
      await git(root, ['update-ref', ...(commit ? [trackingRef(branch), commit] : ['-d', trackingRef(branch)])]);
      return true;
    });

  return { fetch, fetchBranch, push };
}

/** Fetches and leased pushes are safe to repeat. */
async function withAttempts<Result>(work: () => Promise<Result>): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof GitError) || attempt === ATTEMPTS) throw error;
      await setTimeout(250 * attempt ** 3);
    }
  }
}
