import { createHash } from 'node:crypto';
import { lstatSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { freshIndex } from './fresh-index.ts';
import { gitBytes, gitRecords, type GitOptions, type Repository } from './git.ts';

export interface TreeFile {
  /** Git's id for the content. */
  hash: string;
  executable: boolean;
}

/** One state of a repository's regular files: the working tree, the index or a commit. */
export interface Tree extends Repository {
  kind: 'working' | 'index' | 'commit';
  files: ReadonlyMap<string, TreeFile>;
  /** Symbolic links and submodules, which we never read through. */
  opaque: ReadonlyMap<string, 'link' | 'submodule'>;
  /** Reads the files that exist among those asked for. */
  read(files: readonly string[]): Promise<Map<string, Buffer>>;
}

interface Listing {
  files: Map<string, TreeFile>;
  opaque: Map<string, 'link' | 'submodule'>;
}

const INSTALLED = /(^|\/)node_modules(\/|$)/;

/** Takes `ls-files --stage` and `ls-tree` records, which differ in where the hash stands. */
function toListing(records: string[], hashField: number): Listing {
  const listing: Listing = { files: new Map(), opaque: new Map() };
  for (const record of records) {
    const tab = record.indexOf('\t');
    const fields = record.slice(0, tab).split(' ');
    const file = record.slice(tab + 1);
    if (INSTALLED.test(file)) continue;
    if (fields[0] === '120000') listing.opaque.set(file, 'link');
    else if (fields[0] === '160000') listing.opaque.set(file, 'submodule');
    else listing.files.set(file, { hash: fields[hashField]!, executable: fields[0] === '100755' });
  }
  return listing;
}

/** The working copy, if it is byte for byte what git holds. Reading it is far quicker than starting git. */
function sameOnDisk(file: string, hash: string): Buffer | undefined {
  try {
    const content = lstatSync(file).isFile() ? readFileSync(file) : undefined;
    return content && blobHash(content) === hash ? content : undefined;
  } catch {
    return undefined;
  }
}

/** A tree whose content git holds. */
export function storedTree(repository: Repository, kind: Tree['kind'], listing: Listing): Tree {
  const readFromGit = async (present: readonly string[]): Promise<Map<string, Buffer>> => {
    if (present.length === 0) return new Map();
    const input = present.map((file) => `${listing.files.get(file)!.hash}\n`).join('');
    const output = await gitBytes(repository.root, ['cat-file', '--batch'], { input });
    let offset = 0;
    return new Map(
      present.map((file) => {
        const start = output.indexOf('\n', offset) + 1;
        const size = Number(output.toString('latin1', offset, start).split(' ')[2]);
        if (Number.isNaN(size)) throw new Error(`git has no content for ${file}`);
        offset = start + size + 1;
        return [file, output.subarray(start, start + size)];
      }),
    );
  };
  const read = async (wanted: readonly string[]): Promise<Map<string, Buffer>> => {
    const present = wanted.filter((file) => listing.files.has(file));
    const onDisk = present.map((file) => sameOnDisk(path.join(repository.root, file), listing.files.get(file)!.hash));
    const stored = await readFromGit(present.filter((_, index) => !onDisk[index]));
    return new Map(present.map((file, index) => [file, onDisk[index] ?? stored.get(file)!]));
  };
  return { root: repository.root, privateDir: repository.privateDir, kind, ...listing, read };
}

export async function commitTree(repository: Repository, commit: string): Promise<Tree> {
  const records = await gitRecords(repository.root, ['ls-tree', '-r', '-z', commit]);
  return storedTree(repository, 'commit', toListing(records, 2));
}

/** Contents that git has, by their ids, under any names. */
export function blobTree(repository: Repository, blobs: ReadonlyMap<string, string>): Tree {
  const files = new Map([...blobs].map(([file, hash]) => [file, { hash, executable: false }]));
  return storedTree(repository, 'commit', { files, opaque: new Map() });
}

/** During `commit -a` and `commit PATH`, git names a temporary index in the environment. */
export function pendingIndex(): GitOptions {
  const index = process.env['GIT_INDEX_FILE'];
  return index ? { env: { GIT_INDEX_FILE: index } } : {};
}

/** What would be committed. */
export async function indexTree(repository: Repository): Promise<Tree> {
  const records = await gitRecords(repository.root, ['ls-files', '--stage', '-z'], pendingIndex());
  return storedTree(repository, 'index', toListing(records, 1));
}

function blobHash(content: Uint8Array): string {
  return createHash('sha1').update(`blob ${content.length}\0`).update(content).digest('hex');
}

/** Whether bytes just read are what the tree listed, which they are not if the file was saved in between. */
export function isContentOf(tree: Tree, file: string, content: Uint8Array): boolean {
  const hash = tree.files.get(file)?.hash;
  if (tree.kind !== 'working' || blobHash(content) === hash) return true;
  // Git may store with LF what it checks out with CRLF.
  return blobHash(Buffer.from(Buffer.from(content).toString('latin1').replaceAll('\r\n', '\n'), 'latin1')) === hash;
}

/** Tracked files as they are on disk, and untracked ones that git does not ignore. */
export async function workingTree(repository: Repository, { cache = false } = {}): Promise<Tree> {
  const { root, privateDir } = repository;
  const listChanged = ['ls-files', '--modified', '--others', '--exclude-standard', '-z'];
  const index = cache ? await freshIndex(repository) : {};
  const [staged, changed] = await Promise.all([
    gitRecords(root, ['ls-files', '--stage', '-v', '-z']),
    // Git refuses a copy that is corrupt, and then the user's own index serves.
    gitRecords(root, listChanged, index).catch(() => gitRecords(root, listChanged)),
  ]);
  const listing = toListing(
    staged.map((record) => record.slice(2)),
    1,
  );
  // Git does not look at files marked assume-unchanged or skip-worktree, so we must.
  const unwatched = staged
    .filter((record) => record[0] !== 'H')
    .map((record) => record.slice(record.indexOf('\t') + 1));
  for (const file of new Set([...changed, ...unwatched])) {
    if (INSTALLED.test(file)) continue;
    const stats = lstatSync(path.join(root, file), { throwIfNoEntry: false });
    listing.files.delete(file);
    if (stats?.isSymbolicLink()) listing.opaque.set(file, 'link');
    else if (stats?.isFile()) {
      const hash = blobHash(readFileSync(path.join(root, file)));
      listing.files.set(file, { hash, executable: (stats.mode & 0o100) !== 0 });
    }
  }
  const read = async (wanted: readonly string[]): Promise<Map<string, Buffer>> =>
    new Map(
      wanted.filter((file) => listing.files.has(file)).map((file) => [file, readFileSync(path.join(root, file))]),
    );
  return { root, privateDir, kind: 'working', ...listing, read };
}

/** Reads files as UTF-8 text, without a byte-order mark. For edits, use `tree.read` and keep the mark. */
export async function readTexts(tree: Tree, files: readonly string[]): Promise<Map<string, string>> {
  const decoder = new TextDecoder();
  return new Map([...(await tree.read(files))].map(([file, content]) => [file, decoder.decode(content)]));
}

export async function readText(tree: Tree, file: string): Promise<string | undefined> {
  return (await readTexts(tree, [file])).get(file);
}

/** The files of `tree` that `other` lacks, or has with other content. */
export function filesNotIn(tree: Tree, other: Tree): string[] {
  return [...tree.files].filter(([file, { hash }]) => other.files.get(file)?.hash !== hash).map(([file]) => file);
}

/** The files that were added, changed or deleted between two trees. */
export function differingFiles(a: Tree, b: Tree): string[] {
  return [...new Set([...filesNotIn(a, b), ...filesNotIn(b, a)])];
}
