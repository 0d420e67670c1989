import { constants, existsSync, realpathSync } from 'node:fs';
import { copyFile, mkdir, readdir, readlink, stat, symlink } from 'node:fs/promises';
import path from 'node:path';
import { gitRecords, type Repository } from './git.ts';
import { folderOf, isWithin, nameOf, toRepositoryPath } from './paths.ts';
import { withWorktree } from './worktree.ts';

/** What an install leaves beside a package.json. All but the first are Yarn's Plug'n'Play. */
export const INSTALL_PATHS = ['node_modules', '.pnp.cjs', '.pnp.loader.mjs', '.yarn/cache', '.yarn/unplugged'];

/** Tools' caches hold results for the original's code, under the original's paths. */
const CACHES = new Set(['.cache', '.vite', '.vite-temp', '.vitest', '.tmp']);

interface Roots {
  from: string;
  to: string;
  /** Links to each package instead of copying it. */
  borrow: boolean;
}

/** A link into the original checkout, as to a workspace package, leads to the same place in the copy. */
async function copyLink(source: string, target: string, roots: Roots): Promise<void> {
  const destination = path.resolve(path.dirname(source), await readlink(source));
  const inside = toRepositoryPath(roots.from, destination);
  const isOutside = isWithin(inside, '..') || path.isAbsolute(inside);
  const link = isOutside ? destination : path.relative(path.dirname(target), path.join(roots.to, inside));
  await symlink(link, target, 'junction');
}

async function copyFolder(source: string, target: string, roots: Roots): Promise<void> {
  await mkdir(target, { recursive: true });
  const entries = await readdir(source, { withFileTypes: true });
  const copies = entries.map(async (entry) => {
    const [from, to] = [path.join(source, entry.name), path.join(target, entry.name)];
    if (CACHES.has(entry.name) && path.basename(source) === 'node_modules') return;
    if (entry.isSymbolicLink()) await copyLink(from, to, roots);
    else if (entry.isDirectory() && roots.borrow && !entry.name.startsWith('@')) await symlink(from, to, 'junction');
    else if (entry.isDirectory()) await copyFolder(from, to, roots);
    else if (entry.isFile()) await copyFile(from, to, constants.COPYFILE_FICLONE);
  });
  await Promise.all(copies);
}

async function provide(from: string, checkout: Repository, borrow: boolean): Promise<boolean> {
  const roots = { from: realpathSync(from), to: checkout.root, borrow };
  const manifests = await gitRecords(checkout.root, ['ls-files', '-z', '--', '*package.json']);
  const folders = new Set(['', ...manifests.filter((file) => nameOf(file) === 'package.json').map(folderOf)]);
  const installed = [...folders]
    .flatMap((folder) => INSTALL_PATHS.map((name) => path.join(folder, name)))
    .filter((name) => existsSync(path.join(roots.from, name)));
  for (const name of installed) {
    const [source, target] = [path.join(roots.from, name), path.join(roots.to, name)];
    if (existsSync(target)) continue;
    if ((await stat(source)).isDirectory()) await copyFolder(source, target, roots);
    else await copyFile(source, target);
  }
  return installed.length > 0;
}

/**
 * Gives a worktree the packages installed in another checkout, and says whether there were any. They are copied
 * (cloned, where the file system can), because a check may write anywhere in node_modules, and would reach the
 * original through a link of either kind.
 */
export function linkDependencies(from: Pick<Repository, 'root'>, checkout: Repository): Promise<boolean> {
  return provide(from.root, checkout, false);
}

/** A worktree that is only scanned, where a link to each installed package will do and takes no time. */
export function withWorktreeToScan<Result>(
  repository: Repository,
  commit: string,
  work: (checkout: Repository) => Promise<Result>,
): Promise<Result> {
  return withWorktree(repository, commit, async (checkout) => {
    // dependency-cruiser's rules match the real paths of packages, which a link would change.
    const cruiserConfigs = await gitRecords(checkout.root, ['ls-files', '-z', '--', '*.dependency-cruiser.*']);
    await provide(repository.root, checkout, cruiserConfigs.length === 0);
    return work(checkout);
  });
}
