import { setTimeout } from 'node:timers/promises';
import { z } from 'zod';
import { memoize } from '../model/collections.ts';
import { UserError } from '../model/errors.ts';
import { findCommit, git, GitError, isAncestor, type Repository } from '../workspace/git.ts';
import { isCheckedOut, readRefs } from '../workspace/own-branches.ts';
import { trackingRef, type Remote } from '../workspace/remote.ts';
import {
  commitChanges,
  differingFrom,
  joinCommits,
  snapshotOf,
  type Snapshot,
  type StateChanges,
  type StateFiles,
} from './state-commits.ts';
import { parseStored } from './stored-format.ts';

export type { StateChanges, StateFiles };

export const STATE_BRANCH = 'entropy-state';

type Change = (files: StateFiles) => StateChanges | Promise<StateChanges>;

/**
 * The `entropy-state` branch. Records made apart, such as before the first publish, are joined file by file, so give
 * each record a file of its own or a line in a `.jsonl` file.
 */
export interface State extends StateFiles {
  /**
   * Commits what `change` returns, and pushes it if there is a remote. When another run or machine gets there first,
   * `change` is called again on their result. Returns false, with no commit, when every file already has that text.
   */
  update(message: string, change: Change): Promise<boolean>;
  /** Pushes records that were made without the remote. */
  sync(): Promise<void>;
}

const REF = `refs/heads/${STATE_BRANCH}`;
const ATTEMPTS = 30;
const FORMAT_FILE = 'format.json';
const FIRST_FILES = {
  [FORMAT_FILE]: '{ "version": 1 }\n',
  'README.md': `# ${STATE_BRANCH}\n\nentropy keeps the score history, the badge and its records here. Do not merge this branch.\n`,
};

/** The local branch and the last known state of origin's, and `tip`, which holds both. */
interface Position {
  local: string | undefined;
  published: string | undefined;
  tip: string | undefined;
}

async function checkedSnapshot(repository: Repository, commit: string | undefined): Promise<Snapshot> {
  const snapshot = await snapshotOf(repository, commit);
  if (!commit) return snapshot;
  const format = await snapshot.read(FORMAT_FILE);
  if (!format) throw new UserError(`The branch ${STATE_BRANCH} was not made by entropy. Rename it.`);
  parseStored(z.object({ version: z.literal(1) }), format, `The ${STATE_BRANCH} branch`);
  return snapshot;
}

async function locate(repository: Repository, check: (commit: string) => Promise<unknown>): Promise<Position> {
  const refs = await readRefs(repository, REF, trackingRef(STATE_BRANCH));
  const [local, published] = [refs.get(REF), refs.get(trackingRef(STATE_BRANCH))];
  if (!local || !published || local === published) return { local, published, tip: local ?? published };
  await Promise.all([check(local), check(published)]);
  return { local, published, tip: await joinCommits(repository, local, published) };
}

/** Moves the local branch unless another run moved it first. */
async function moveLocal(repository: Repository, commit: string, expected: string | undefined): Promise<boolean> {
  try {
    await git(repository.root, ['-c', 'core.filesRefLockTimeout=5000', 'update-ref', REF, commit, expected ?? '']);
    return true;
  } catch (error) {
    if (error instanceof GitError && (await findCommit(repository.root, REF)) !== expected) return false;
    throw error;
  }
}

/** Returns false when another writer came first. */
async function store(repository: Repository, remote: Remote | undefined, at: Position, tip: string): Promise<boolean> {
  if (tip !== at.local && (await isCheckedOut(repository, STATE_BRANCH))) {
    throw new UserError(
      `The branch ${STATE_BRANCH} is checked out. Switch to another branch, so that it can be updated.`,
    );
  }
  if (remote && tip !== at.published && !(await remote.push(STATE_BRANCH, tip, at.published))) {
    // The push may have arrived after all, with someone else's on top before we could look.
    const published = await findCommit(repository.root, trackingRef(STATE_BRANCH));
    if (!published || !(await isAncestor(repository, tip, published))) return false;
  }
  // What is pushed is safe, and is joined with the local branch when that is next read.
  return tip === at.local || (await moveLocal(repository, tip, at.local)) || remote !== undefined;
}

/** Opening writes no branch. Without `remote` nothing is fetched or pushed, but what a clone brought along is read. */
export async function openState(repository: Repository, remote?: Remote): Promise<State> {
  await remote?.fetchBranch(STATE_BRANCH);
  const filesAt = memoize((commit: string | undefined) => checkedSnapshot(repository, commit));
  let { tip: current } = await locate(repository, filesAt);
  await filesAt(current);

  /** Gives nothing when another writer came first. */
  const tryUpdate = async (message: string, change: Change): Promise<boolean | undefined> => {
    const at = await locate(repository, filesAt);
    const files = await filesAt(at.tip);
    const changes = await differingFrom(files, await change(files));
    const changed = Object.keys(changes).length > 0;
    const [parents, written] = at.tip ? [[at.tip], changes] : [[], { ...FIRST_FILES, ...changes }];
    const tip = changed ? await commitChanges(repository, parents, message, written) : at.tip;
    if (tip && (changed || remote) && !(await store(repository, remote, at, tip))) return undefined;
    current = tip;
    return changed;
  };

  const update: State['update'] = async (message, change) => {
    for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
      const changed = await tryUpdate(message, change);
      if (changed !== undefined) return changed;
      await setTimeout(Math.random() * 50 * attempt);
    }
    throw new Error(`Other runs kept changing the ${STATE_BRANCH} branch. Try again.`);
  };

  return {
    read: async (file) => (await filesAt(current)).read(file),
    readAll: async (folder) => (await filesAt(current)).readAll(folder),
    list: async (folder) => (await filesAt(current)).list(folder),
    update,
    sync: async () => void (await update('', () => ({}))),
  };
}
