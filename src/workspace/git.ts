import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../model/errors.ts';

export interface GitOptions {
  input?: string | Buffer;
  env?: Record<string, string>;
}

export class GitError extends Error {
  override name = 'GitError';
}

/** Git sets these for a hook. Left in place, they would aim every command at the user's own index and checkout. */
const HOOK_VARIABLES = { GIT_INDEX_FILE: undefined, GIT_DIR: undefined, GIT_WORK_TREE: undefined };

/** Hooks and file monitors are the repository's code, and git may be holding our credentials. */
const SAFE_CONFIG = ['-c', 'core.hooksPath=/dev/null', '-c', 'core.fsmonitor=false', '-c', 'core.quotePath=false'];

export function gitBytes(cwd: string, args: readonly string[], options: GitOptions = {}): Promise<Buffer> {
  // Without optional locks, `git status` leaves the user's index as it is.
  const env = { ...process.env, ...HOOK_VARIABLES, GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', ...options.env };
  return new Promise((resolve, reject) => {
    const child = spawn('git', [...SAFE_CONFIG, ...args], { cwd, env });
    const output: Buffer[] = [];
    let errors = '';
    child.stdout.on('data', (chunk: Buffer) => output.push(chunk));
    child.stderr.on('data', (chunk: Buffer) => (errors += chunk.toString()));
    child.on('error', (error) => reject(new UserError(`Cannot run git (${error.message}). Install it and retry.`)));
    child.on('close', (code) => {
      if (code === 0) resolve(Buffer.concat(output));
      else reject(new GitError(`git ${args[0]} failed: ${errors.trim() || `exit ${code}`}`));
    });
    child.stdin.on('error', () => {
      // Git stopped reading early; its exit code says why.
    });
    child.stdin.end(options.input);
  });
}

/** Runs git and returns its output without the final line end. */
export async function git(cwd: string, args: readonly string[], options?: GitOptions): Promise<string> {
  return (await gitBytes(cwd, args, options)).toString().replace(/\n$/, '');
}

/** For questions that git answers by failing. */
export async function tryGit(cwd: string, args: readonly string[], options?: GitOptions): Promise<string | undefined> {
  try {
    return await git(cwd, args, options);
  } catch (error) {
    if (error instanceof GitError) return undefined;
    throw error;
  }
}

/** The records of a command that was given `-z`. */
export async function gitRecords(cwd: string, args: readonly string[], options?: GitOptions): Promise<string[]> {
  return (await git(cwd, args, options)).split('\0').filter(Boolean);
}

export interface Repository {
  /** The top of this checkout. */
  root: string;
  /** `entropy/` under git's common directory: caches and locks, shared by all worktrees. */
  privateDir: string;
}

export async function openRepository(dir: string): Promise<Repository> {
  const start = path.resolve(dir);
  if (!existsSync(path.join(start, '.', '/'))) throw new UserError(`${dir} is not a folder. Give a repository's path.`);
  try {
    const answer = await git(start, ['rev-parse', '--path-format=absolute', '--show-toplevel', '--git-common-dir']);
    const [root = '', commonDir = ''] = answer.split('\n');
    return { root, privateDir: path.join(commonDir, 'entropy') };
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    if (!/not a git repository/i.test(error.message)) throw new UserError(error.message);
    throw new UserError(`${start} is not in a git repository. Run "git init" there, or give a repository's path.`);
  }
}

export function findCommit(root: string, ref: string): Promise<string | undefined> {
  return tryGit(root, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`]);
}

export async function resolveCommit(root: string, ref: string): Promise<string> {
  const commit = await findCommit(root, ref);
  if (commit) return commit;
  throw new UserError(
    ref === 'HEAD'
      ? `${root} has no commits yet. Commit your files first.`
      : `There is no commit "${ref}" here. Check the spelling; in a shallow clone, fetch it first.`,
  );
}

/** What `git status` lists. A rename is two paths. */
export async function uncommittedPaths(root: string): Promise<{ file: string; untracked: boolean }[]> {
  const records = await gitRecords(root, ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all']);
  return records.map((record) => ({ file: record.slice(3), untracked: record.startsWith('??') }));
}

export async function isAncestor(repository: Repository, ancestor: string, commit: string): Promise<boolean> {
  return (await tryGit(repository.root, ['merge-base', '--is-ancestor', ancestor, commit])) !== undefined;
}
