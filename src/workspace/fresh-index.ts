import { copyFileSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { hashOf } from '../model/hash.ts';
import { tryGit, type GitOptions, type Repository } from './git.ts';

/**
 * A refreshed copy of the main worktree's index. After a clone or a copy, git reads every file to see whether it
 * changed, until something refreshes the index, and the user's own is not ours to write.
 */
export async function freshIndex({ root, privateDir }: Repository): Promise<GitOptions> {
  const own = path.join(root, '.git', 'index');
  const dir = path.join(privateDir, 'indexes');
  try {
    const { ino, size, mtime, mtimeMs, ctimeMs } = statSync(own);
    const copy = path.join(dir, hashOf(ino, size, mtimeMs, ctimeMs));
    if (!existsSync(copy)) {
      mkdirSync(dir, { recursive: true });
      const draft = `${copy}.${process.pid}`;
      copyFileSync(own, draft);
      // Git distrusts entries that are not older than the index file, so the copy must not look newer.
      utimesSync(draft, mtime, new Date(Math.floor(mtimeMs / 1000) * 1000));
      await tryGit(root, ['update-index', '-q', '--no-split-index', '--refresh'], { env: { GIT_INDEX_FILE: draft } });
      renameSync(draft, copy);
      // A missing index reads as an empty one, so a copy stays until nobody can still be about to use it.
      const isOld = (name: string): boolean => Date.now() - statSync(path.join(dir, name)).ctimeMs > 3_600_000;
      for (const name of readdirSync(dir).filter(isOld)) rmSync(path.join(dir, name));
    }
    return { env: { GIT_INDEX_FILE: copy } };
  } catch {
    // No index here, as in a linked worktree, or no room for a copy.
    return {};
  }
}
