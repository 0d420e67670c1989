import { git, tryGit } from './git.ts';

export interface Commit {
  id: string;
  /** When it was committed, in seconds. */
  time: number;
  subject: string;
  /** 0 for the newest. A commit is always older than its children, whatever the clocks said. */
  age: number;
  /** The files that it added or edited, by the names they have at HEAD. A plain rename is neither. */
  added: string[];
  edited: string[];
}

export interface LineRange {
  line: number;
  endLine?: number;
}

/** Older commits than this many are not read. */
const MAX_COMMITS = 100_000;

/** A commit that edits this many files is taken for a reformatting or a codemod, not for new code. */
const SWEEP_FILES = 50;

const MAX_SWEEPS = 300;
const MAX_RANGES = 100;

export const isSweep = (commit: Commit): boolean => commit.edited.length >= SWEEP_FILES;

const sinceOption = (since: number | undefined): string[] => (since ? [`--max-age=${Math.max(since, 1)}`] : []);

/** When a commit was made, in seconds, or nothing when there is no such commit. */
export async function commitTime(root: string, commit: string): Promise<number | undefined> {
  const found = await tryGit(root, ['rev-list', '--timestamp', '-1', commit, '--']);
  return found ? Number.parseInt(found) : undefined;
}

export async function isShallow(root: string): Promise<boolean> {
  return (await git(root, ['rev-parse', '--is-shallow-repository'])) === 'true';
}

/** Takes the `STATUS path` and `Rnn from to` fields of one commit, and adds its renames to `renamed`. */
function readChanges(fields: string[], renamed: Map<string, string>): Pick<Commit, 'added' | 'edited'> {
  const changes = { added: [] as string[], edited: [] as string[] };
  const renames: [string, string][] = [];
  for (let index = 0; index < fields.length;) {
    const status = fields[index++]!.trim();
    const from = status.startsWith('R') ? fields[index++] : undefined;
    const name = fields[index++]!;
    const file = renamed.get(name) ?? name;
    if (from !== undefined) renames.push([from, file]);
    if (status === 'A') changes.added.push(file);
    else if (status !== 'D' && status !== 'R100') changes.edited.push(file);
  }
  for (const [from, file] of renames) renamed.set(from, file);
  return changes;
}

/** The history of HEAD, newest first, from one git process. With `since`, in seconds, only what is that recent. */
export async function readHistory(root: string, since?: number): Promise<Commit[]> {
  const shape = ['-z', '--format=%x00%x00%H %ct %s', '--name-status', '--no-show-signature', '--encoding=UTF-8'];
  const scope = ['--date-order', '--root', `--max-count=${MAX_COMMITS}`, ...sinceOption(since)];
  const read = (renames: string): Promise<string | undefined> =>
    tryGit(root, ['log', ...shape, ...scope, renames, 'HEAD', '--'], { env: { GIT_NO_LAZY_FETCH: '1' } });
  // A partial clone lacks the old contents that show a file was renamed and edited at once, or even the old trees.
  const log = (await read('--find-renames')) ?? (await read('--find-renames=100%')) ?? '';
  const renamed = new Map<string, string>();
  return log
    .split('\0\0')
    .filter(Boolean)
    .map((entry, age) => {
      const [header = '', ...fields] = entry.split('\0').filter(Boolean);
      const [id = '', time, ...words] = header.split(' ');
      return { id, time: Number(time), subject: words.join(' '), age, ...readChanges(fields, renamed) };
    });
}

/**
 * Finds, for ranges of a checkout's file, the commit of `history` that wrote each. It sees through renames, white
 * space and sweeping commits. `since` must be that of `history`. A range gets `earlier` when it is older than all of
 * them, and `uncommitted` when it is newer.
 */
export function blamer(root: string, history: readonly Commit[], since?: number): Blame {
  const commits = new Map(history.map((commit) => [commit.id, commit]));
  const sweeps = history.filter(isSweep).slice(0, MAX_SWEEPS);
  const options = ['--incremental', '-w', '--no-textconv', '--no-ignore-revs-file', ...sinceOption(since)];
  options.push(...sweeps.map(({ id }) => `--ignore-rev=${id}`));
  return async (file, ranges) => {
    const limits = ranges.length > MAX_RANGES ? [] : ranges.map(({ line, endLine = line }) => `-L${line},${endLine}`);
    // Git refuses a file that it does not track.
    const output = (await tryGit(root, ['blame', ...options, ...limits, '--', file])) ?? '';
    const byLine: Author[] = [];
    for (const [, id = '', first, length] of output.matchAll(/^([0-9a-f]{40,}) \d+ (\d+) (\d+)$/gm)) {
      const author = commits.get(id) ?? (/^0+$/.test(id) ? 'uncommitted' : 'earlier');
      for (let offset = 0; offset < Number(length); offset++) byLine[Number(first) + offset] = author;
    }
    return ranges.map(({ line, endLine = line }) => middleOf(byLine.slice(line, endLine + 1)));
  };
}

export type Author = Commit | 'earlier' | 'uncommitted';

export type Blame = (file: string, ranges: readonly LineRange[]) => Promise<Author[]>;

export function ageOf(author: Author): number {
  if (author === 'earlier') return Number.MAX_SAFE_INTEGER;
  return author === 'uncommitted' ? -1 : author.age;
}

/** The median, so that neither an old closing brace nor a later touch-up decides a block's age. */
function middleOf(authors: Author[]): Author {
  return authors.sort((a, b) => ageOf(a) - ageOf(b))[Math.floor(authors.length / 2)] ?? 'uncommitted';
}
