import { existsSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../model/errors.ts';
import { findCommit, gitRecords, type Repository } from './git.ts';
import { pendingIndex, storedTree, type Tree, type TreeFile } from './tree.ts';

/** One path that differs between a commit and the index. A rename has both sides, under different names. */
export interface StagedChange {
  before?: TreeFile & { file: string };
  after?: string;
}

/** Compares the index with a commit: by default HEAD, or nothing before the first commit. */
export async function stagedChanges({ root }: Repository, commit?: string): Promise<StagedChange[]> {
  const args = [
    'diff',
    '--cached',
    '--raw',
    '-z',
    '--no-abbrev',
    '--find-renames',
    '--no-relative',
    ...(commit ? [commit] : []),
    '--',
  ];
  const records = await gitRecords(root, args, pendingIndex());
  const changes: StagedChange[] = [];
  for (let index = 0; index < records.length;) {
    const [oldMode = '', , hash = '', , status = ''] = records[index++]!.slice(1).split(' ');
    const file = records[index++]!;
    const after = status.startsWith('R') ? records[index++]! : file;
    if (status === 'U')
      throw new UserError(`${file} has an unresolved merge conflict. Resolve it and stage the result.`);
    changes.push({
      before: oldMode.startsWith('100') ? { file, hash, executable: oldMode === '100755' } : undefined,
      after: status === 'D' ? undefined : after,
    });
  }
  return changes;
}

/** The commit that the changes were made on, worked out without listing it. */
export function treeBefore(index: Tree, changes: readonly StagedChange[]): Tree {
  const files = new Map(index.files);
  for (const { after } of changes) if (after) files.delete(after);
  for (const { before } of changes) if (before) files.set(before.file, before);
  return storedTree(index, 'commit', { files, opaque: new Map(index.opaque) });
}

/** The commit being merged, if any. In a main worktree one look at the disk rules it out, and saves starting git. */
export async function mergeHead({ root }: Repository): Promise<string | undefined> {
  const has = (name: string): boolean => existsSync(path.join(root, '.git', name));
  return has('HEAD') && !has('MERGE_HEAD') ? undefined : findCommit(root, 'MERGE_HEAD');
}
