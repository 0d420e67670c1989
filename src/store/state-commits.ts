import { git, gitRecords, tryGit, type Repository } from '../workspace/git.ts';
import { OUR_AUTHOR } from '../workspace/own-branches.ts';
import { isWithin } from '../workspace/paths.ts';
import { commitTree, readTexts } from '../workspace/tree.ts';

/** New text by path. Null deletes the file. */
export type StateChanges = Record<string, string | null>;

/** The branch's files at one commit. */
export interface StateFiles {
  read(file: string): Promise<string | undefined>;
  /** Every file below a folder, by its full path, read in one go. */
  readAll(folder: string): Promise<Map<string, string>>;
  /** The full paths of the files below a folder; without one, of all files. */
  list(folder?: string): Promise<string[]>;
}

export interface Snapshot extends StateFiles {
  /** The text of each file that exists among these. A file is read from git only once. */
  readMany(files: readonly string[]): Promise<Map<string, string>>;
}

export async function snapshotOf(repository: Repository, commit: string | undefined): Promise<Snapshot> {
  const tree = commit ? await commitTree(repository, commit) : undefined;
  const texts = new Map<string, string>();
  const readMany: Snapshot['readMany'] = async (files) => {
    const unread = files.filter((file) => !texts.has(file));
    for (const [file, text] of tree ? await readTexts(tree, unread) : []) texts.set(file, text);
    return new Map(files.filter((file) => texts.has(file)).map((file) => [file, texts.get(file)!]));
  };
  const list = (folder = ''): string[] =>
    [...(tree?.files.keys() ?? [])].filter((file) => isWithin(file, folder.replace(/\/$/, '')));
  return {
    readMany,
    read: async (file) => (await readMany([file])).get(file),
    readAll: (folder) => readMany(list(folder)),
    list: async (folder) => list(folder),
  };
}

/** Leaves out the changes that would change nothing. */
export async function differingFrom(snapshot: Snapshot, changes: StateChanges): Promise<StateChanges> {
  const present = await snapshot.readMany(Object.keys(changes));
  return Object.fromEntries(Object.entries(changes).filter(([file, text]) => text !== (present.get(file) ?? null)));
}

/** Makes a commit on top of the first parent, with one process, no index and no ref. */
export function commitChanges(
  repository: Repository,
  parents: readonly string[],
  message: string,
  changes: StateChanges,
): Promise<string> {
  const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}`;
  const unwritten = 'refs/entropy/import';
  const commands = [
    `commit ${unwritten}`,
    'mark :1',
    `committer ${OUR_AUTHOR.name} <${OUR_AUTHOR.email}> now`,
    data(`${message}\n`),
    ...parents.map((parent, index) => `${index === 0 ? 'from' : 'merge'} ${parent}`),
    ...Object.entries(changes).map(([file, text]) =>
      text === null ? `D ${JSON.stringify(file)}` : `M 100644 inline ${JSON.stringify(file)}\n${data(text)}`,
    ),
    '',
    'get-mark :1',
    `reset ${unwritten}`,
    '',
    'done\n',
  ];
  return git(repository.root, ['fast-import', '--quiet', '--done', '--date-format=now'], {
    input: commands.join('\n'),
  });
}

/** Keeps the lines that either side added, and drops those that either side removed. */
function mergeLines(base = '', first = '', second = ''): string {
  const linesOf = (text: string): Set<string> => new Set(text.split('\n').filter(Boolean));
  const [old, a, b] = [linesOf(base), linesOf(first), linesOf(second)];
  const kept = [...new Set([...a, ...b])].filter((line) => !old.has(line) || (a.has(line) && b.has(line)));
  return kept.map((line) => `${line}\n`).join('');
}

async function changedFiles(repository: Repository, base: string | undefined, commit: string): Promise<string[]> {
  const args = base ? ['diff-tree', '--no-renames', base, commit] : ['ls-tree', commit];
  return gitRecords(repository.root, [args[0]!, '-r', '-z', '--name-only', ...args.slice(1)]);
}

/**
 * Joins two lines of history, related or not. Where both changed a file, a `.jsonl` file gets the lines of both; of
 * any other, the version on the more recent side stands and the other stays in history.
 */
export async function joinCommits(repository: Repository, one: string, other: string): Promise<string> {
  const base = await tryGit(repository.root, ['merge-base', one, other]);
  if (base === one) return other;
  if (base === other) return one;
  const byDate = await git(repository.root, ['rev-list', '--no-walk=sorted', one, other]);
  const [newer, older] = byDate.split('\n') as [string, string];
  const files = await changedFiles(repository, base, newer);
  const textsAt = async (commit: string | undefined): Promise<Map<string, string>> =>
    (await snapshotOf(repository, commit)).readMany(files);
  const [before, first, second] = await Promise.all([textsAt(base), textsAt(older), textsAt(newer)]);
  const merged = (file: string): string | null =>
    file.endsWith('.jsonl') && first.get(file) !== before.get(file)
      ? mergeLines(before.get(file), first.get(file), second.get(file))
      : (second.get(file) ?? null);
  const changes = Object.fromEntries(files.map((file) => [file, merged(file)]));
  return commitChanges(repository, [older, newer], 'Join records made elsewhere', changes);
}
