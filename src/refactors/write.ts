import { mkdirSync, readdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { folderOf, foldersUp } from '../workspace/paths.ts';
import type { Contents } from './editing/editor.ts';

/** As git does, it leaves no folder empty. */
function deleteFile(root: string, file: string): void {
  rmSync(path.join(root, file), { force: true });
  for (const folder of foldersUp(folderOf(file))) {
    if (folder === '' || readdirSync(path.join(root, folder)).length > 0) return;
    rmdirSync(path.join(root, folder));
  }
}

export function writeContents(root: string, contents: Contents): void {
  for (const [file, bytes] of contents) {
    if (bytes === null) continue;
    mkdirSync(path.join(root, folderOf(file)), { recursive: true });
    writeFileSync(path.join(root, file), bytes);
  }
  // Deletions come last, so that an interruption leaves nothing importing a file that is gone.
  for (const [file, bytes] of contents) if (bytes === null) deleteFile(root, file);
}
