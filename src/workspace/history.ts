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

/** Older commits than this many are not read. */
const MAX_COMMITS = 100_000;

/** A commit that edits this many files is taken for a reformatting or a codemod, not for new code. */
const SWEEP_FILES = 50;

export const isSweep = (commit: Commit): boolean => commit.edited.length >= SWEEP_FILES;

export const sinceOption = (since: number | undefined): string[] => (since ? [`--max-age=${Math.max(since, 1)}`] : []);

/** When a commit was made, in seconds, or nothing when there is no such commit. */
export async function commitTime(root: string, commit: string): Promise<number | undefined> {
  const found = await tryGit(root, ['rev-list', '--timestamp', '-1', commit, '--']);
  return found ? Number.parseInt(found) : undefined;
}

export async function isShallow(root: string): Promise<boolean> {
  return (await git(root, ['rev-parse', '--is-shallow-repository'])) === 'true';
}

/** Makes `git log` print the same whatever the user's settings, and start each commit with two NULs. */
const logFormat = (fields: string): string[] => [
  '-z',
  `--format=%x00%x00${fields}`,
  '--no-show-signature',
  '--encoding=UTF-8',
  '--no-notes',
];

/** For each commit in such a log: the formatted text, then the fields that name its files. */
function entriesOf(log: string): string[][] {
  return log
    .split('\0\0')
    .map((entry) => entry.split('\0').filter(Boolean))
    .filter(({ length }) => length > 0);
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
  const shape = [...logFormat('%H %ct %s'), '--name-status'];
  const scope = ['--date-order', '--root', `--max-count=${MAX_COMMITS}`, ...sinceOption(since)];
  const read = (renames: string): Promise<string | undefined> =>
    tryGit(root, ['log', ...shape, ...scope, renames, 'HEAD', '--'], { env: { GIT_NO_LAZY_FETCH: '1' } });
  // A partial clone lacks the old contents that show a file was renamed and edited at once, or even the old trees.
  const log = (await read('--find-renames')) ?? (await read('--find-renames=100%')) ?? '';
  const renamed = new Map<string, string>();
  return entriesOf(log).map(([header = '', ...fields], age) => {
    const [id = '', time, ...words] = header.split(' ');
    return { id, time: Number(time), subject: words.join(' '), age, ...readChanges(fields, renamed) };
  });
}

export interface LoggedCommit {
  id: string;
  parents: string[];
  /** When it was committed, in ISO form. */
  at: string;
  subject: string;
  body: string;
  /** What it changed against its first parent, deleted files included. */
  files: string[];
}

/** Newest first, from one git process. `selection` is what `git log` takes, such as `-1 HEAD`. */
export async function readCommits(root: string, selection: string[], { files = true } = {}): Promise<LoggedCommit[]> {
  const format = logFormat('%H %ct %P%n%s%n%b');
  const changes = files ? ['--name-only', '--root', '--no-renames', '--diff-merges=first-parent'] : [];
  const log = await git(root, ['log', ...format, ...changes, ...selection, '--']);
  return entriesOf(log).map(([message = '', ...names]) => {
    const [header = '', subject = '', ...body] = message.split('\n');
    const [id = '', seconds, ...parents] = header.trim().split(' ');
    const at = new Date(Number(seconds) * 1000).toISOString();
    const changed = names.map((name) => name.replace(/^\n/, '')).filter(Boolean);
    return { id, parents, at, subject, body: body.join('\n').trim(), files: changed };
  });
}
