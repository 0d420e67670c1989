import { existsSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import path from 'node:path';
import type { Finding } from '../../model/finding.ts';
import { folderOf } from '../../workspace/paths.ts';

/** Whether another installed package may need it, in which case a fresh install would keep it. */
function isNeeded(modules: string, name: string): boolean {
  const installed = readdirSync(modules).flatMap((entry) =>
    entry.startsWith('@') ? readdirSync(path.join(modules, entry)).map((scoped) => `${entry}/${scoped}`) : entry,
  );
  return installed
    .filter((other) => other !== name)
    .map((other) => path.join(modules, other, 'package.json'))
    .some((manifest) => existsSync(manifest) && readFileSync(manifest, 'utf8').includes(`"${name}":`));
}

/** Hides the packages that a change removes from a worktree's node_modules, or no check could notice their loss. */
export async function withoutRemovedPackages<Result>(
  root: string,
  fixes: readonly Finding[],
  work: () => Promise<Result>,
): Promise<Result> {
  const folders = fixes.flatMap(({ remedy, file, symbol = '' }) => {
    const modules = path.join(root, folderOf(file), 'node_modules');
    const isInstalled = remedy?.kind === 'remove-dependency' && existsSync(path.join(modules, symbol));
    return isInstalled && !isNeeded(modules, symbol) ? [path.join(modules, symbol)] : [];
  });
  const hidden = (folder: string): string => path.join(path.dirname(folder), `.${path.basename(folder)}-removed`);
  for (const folder of folders) renameSync(folder, hidden(folder));
  try {
    return await work();
  } finally {
    for (const folder of folders) if (!existsSync(folder)) renameSync(hidden(folder), folder);
  }
}
