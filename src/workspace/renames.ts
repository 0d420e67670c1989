import { copyFileSync, existsSync } from 'node:fs';
import path from 'node:path';
import { groupBy } from '../model/collections.ts';
import { git, gitRecords } from './git.ts';
import { nameOf } from './paths.ts';
import { withScratchFolder } from './scratch.ts';
import type { Tree } from './tree.ts';

/** Git compares only files that it has heard of, so untracked ones are announced in a copy of the index. */
async function gitRenames({ root }: Tree, commit: string): Promise<Map<string, string>> {
  return withScratchFolder('index', async (dir) => {
    const env = { GIT_INDEX_FILE: path.join(dir, 'index') };
    const index = path.resolve(root, await git(root, ['rev-parse', '--git-path', 'index']));
    if (existsSync(index)) copyFileSync(index, env.GIT_INDEX_FILE);
    const untracked = await gitRecords(root, ['ls-files', '--others', '--exclude-standard', '-z']);
    const input = untracked.filter((file) => !file.endsWith('/')).join('\0');
    const announce = ['add', '--intent-to-add', '--sparse', '--pathspec-from-file=-', '--pathspec-file-nul'];
    if (input) await git(root, ['--literal-pathspecs', ...announce], { env, input });
    const diff = ['diff', '--find-renames', '-l0', '--diff-filter=R', '--name-status', '-z', commit, '--'];
    const records = await gitRecords(root, diff, { env });
    return new Map(records.flatMap((_, at) => (at % 3 === 0 ? [[records[at + 1]!, records[at + 2]!] as const] : [])));
  });
}

/** New paths by old ones, between a commit, whose files are `before`, and the working tree. */
export async function renamesSince(tree: Tree, commit: string, before: Tree): Promise<Map<string, string>> {
  const removed = [...before.files.keys()].filter((file) => !tree.files.has(file));
  const added = [...tree.files.keys()].filter((file) => !before.files.has(file));
  if (removed.length === 0 || added.length === 0) return new Map();
  const renames = await gitRenames(tree, commit);
  // Moving a short file can change most of it, in its imports. Then the name tells, if it is the only one.
  const targets = new Set(renames.values());
  const namesakes = groupBy(
    added.filter((file) => !targets.has(file)),
    nameOf,
  );
  for (const [name, files] of groupBy(
    removed.filter((file) => !renames.has(file)),
    nameOf,
  )) {
    if (files.length === 1 && namesakes.get(name)?.length === 1) renames.set(files[0]!, namesakes.get(name)![0]!);
  }
  return renames;
}
