import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import lockfile from 'proper-lockfile';
import { claim, readClaim } from './claim.ts';
import type { Repository } from './git.ts';

const POLL_MS = 100;

/**
 * The library's lock guards only the moment of taking over. The claim outlasts it and names its process, so the lock
 * of a killed run is free at once, while that of a busy one is not taken for stale.
 */
async function tryClaim(file: string): Promise<(() => void) | undefined> {
  const retries = { retries: 600, factor: 1, minTimeout: 25 };
  const unlock = await lockfile.lock(file, { realpath: false, stale: 5000, retries });
  try {
    return readClaim(file)?.held ? undefined : claim(file);
  } finally {
    await unlock();
  }
}

function lockFile(repository: Repository, name: string): string {
  const file = path.join(repository.privateDir, 'locks', name);
  mkdirSync(path.dirname(file), { recursive: true });
  return file;
}

/** Like `withLock`, but returns nothing at once if the lock is held. */
export async function ifUnlocked<Result>(
  repository: Repository,
  name: string,
  work: () => Promise<Result>,
): Promise<Result | undefined> {
  const release = await tryClaim(lockFile(repository, name));
  return release && work().finally(release);
}

/** Runs `work` once no other holder of `name` in this repository is at work. `onWait` is told if it has to wait. */
export async function withLock<Result>(
  repository: Repository,
  name: string,
  work: () => Promise<Result>,
  onWait?: () => void,
): Promise<Result> {
  const file = lockFile(repository, name);
  let release = await tryClaim(file);
  if (!release) onWait?.();
  while (!release) {
    await sleep(POLL_MS);
    release = await tryClaim(file);
  }
  try {
    return await work();
  } finally {
    release();
  }
}
