import { setTimeout as sleep } from 'node:timers/promises';
import type { GitHub } from '../../github/client.ts';
import { getPull, type Pull } from '../../github/pulls.ts';
import { UserError } from '../../model/errors.ts';
import { shortCommit } from '../../model/words.ts';
import { findCommit, type Repository } from '../../workspace/git.ts';
import { readChange, type Change } from './change.ts';

/** A pull request as it was when we first looked. */
export interface OpenPull {
  github: GitHub;
  pull: Pull;
  change: Change;
}

/** Brings the commits of a pull request here, and checks nothing out. */
export async function fetchPull(repository: Repository, github: GitHub, number: number): Promise<OpenPull> {
  const pull = await getPull(github, number);
  if (!pull) throw new UserError(`${github.url} has no pull request ${number}. Check the number and the token.`);
  if (pull.state !== 'open') throw new UserError(`Pull request ${number} is closed. Give an open one.`);
  const remote = github.remote(repository);
  // The base commit that GitHub gives is that of the last push, which may have had looser rules.
  const base = await remote.fetchBranch(pull.baseBranch);
  if (!base) throw new UserError(`origin has no branch ${pull.baseBranch}, the base of pull request ${number}.`);
  if (!(await findCommit(repository.root, pull.head))) await remote.fetch([pull.head]);
  return { github, pull, change: await readChange(repository, base, pull.head) };
}

/** How the pull request has stopped being the one that we judged, if it has. */
export async function whatMoved({ github, pull }: OpenPull): Promise<string | undefined> {
  const now = await getPull(github, pull.number);
  if (now?.state !== 'open') return 'The pull request was closed';
  if (now.head !== pull.head) return `The head moved from ${shortCommit(pull.head)} to ${shortCommit(now.head)}`;
  return now.baseBranch === pull.baseBranch ? undefined : `The base changed to ${now.baseBranch}`;
}

/** Actions' token gets 1,000 requests an hour, and each look costs three. */
const LONGEST_PAUSE_MS = 45_000;

/** Reads until the value is settled, the time is up or the head moves, and returns the last value read. */
export async function waitFor<Value>(
  open: OpenPull,
  minutes: number,
  read: () => Promise<Value>,
  isSettled: (value: Value) => boolean,
): Promise<Value> {
  const deadline = Date.now() + minutes * 60_000;
  for (let pause = 500; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    const value = await read();
    if (isSettled(value) || Date.now() >= deadline || (await whatMoved(open))) return value;
    await sleep(Math.min(pause, Math.max(deadline - Date.now(), 0)));
  }
}
