import path from 'node:path';
import type { ChangedFile } from '../model/change.ts';
import { git, gitRecords, type Repository } from '../workspace/git.ts';
import { OUR_IDENTITY } from '../workspace/own-branches.ts';
import { withScratchFolder } from '../workspace/scratch.ts';
import { commitTree, indexTree, workingTree, type Tree } from '../workspace/tree.ts';

/** The id of the tree that is `base` with these files as they are on disk. The checkout's index is left alone. */
export async function treeWith(checkout: Repository, base: string, files: Iterable<string>): Promise<string> {
  const input = [...files].map((file) => `${file}\0`).join('');
  return withScratchFolder('index', async (scratch) => {
    const env = { GIT_INDEX_FILE: path.join(scratch, 'index') };
    await git(checkout.root, ['read-tree', '--no-sparse-checkout', base], { env });
    await git(checkout.root, ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], { env, input });
    return git(checkout.root, ['write-tree'], { env });
  });
}

/** Files that differ from HEAD on disk or in the index, and untracked files that git does not ignore. */
export async function uncommittedFiles(working: Tree): Promise<Set<string>> {
  const [head, index] = await Promise.all([commitTree(working, 'HEAD'), indexTree(working)]);
  const differs = (file: string): boolean =>
    [working, index].some((tree) => tree.files.get(file)?.hash !== head.files.get(file)?.hash);
  return new Set([head, index, working].flatMap((tree) => [...tree.files.keys()].filter(differs)));
}

/** The id of a tree that holds a checkout's files as they are on disk, ignored ones aside. */
export async function snapshot(checkout: Repository): Promise<string> {
  return treeWith(checkout, 'HEAD', await uncommittedFiles(await workingTree(checkout)));
}

/** A commit of ours, on no branch. It carries its parent's date, so the same change is always the same commit. */
export async function commitOnto(repository: Repository, base: string, tree: string, message: string): Promise<string> {
  const date = await git(repository.root, ['log', '-1', '--no-show-signature', '--format=%cI', base, '--']);
  const env = { ...OUR_IDENTITY, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
  return git(repository.root, ['commit-tree', '--no-gpg-sign', '-p', base, tree], { env, input: `${message}\n` });
}

export async function changedFiles(repository: Repository, from: string, to: string): Promise<ChangedFile[]> {
  const compare = (...options: string[]): Promise<string[]> =>
    gitRecords(repository.root, ['diff-tree', '-r', '-z', '--no-renames', ...options, from, to]);
  const [counts, deleted] = await Promise.all([compare('--numstat'), compare('--name-only', '--diff-filter=D')]);
  return counts.map((record) => {
    const [added, removed, ...name] = record.split('\t');
    const file = name.join('\t');
    return { file, added: Number(added) || 0, removed: Number(removed) || 0, deleted: deleted.includes(file) };
  });
}

export function patchBetween(repository: Repository, from: string, to: string): Promise<string> {
  return git(repository.root, ['diff-tree', '-r', '--patch', '--binary', '--no-renames', from, to]);
}
