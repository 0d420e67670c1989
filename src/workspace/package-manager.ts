import { existsSync } from 'node:fs';
import path from 'node:path';
import { detect, LOCKS, type Agent } from 'package-manager-detector';
import { foldersUp, joinPath } from './paths.ts';
import { readText, type Tree } from './tree.ts';

export interface PackageManager {
  /** The program. */
  name: string;
  /** The program and its generation, such as `yarn@berry`. */
  agent: Agent;
  /** The nearest lockfile at or above the package, if it has one. */
  lockfile?: string;
}

/** How a package manager is told of a mirror or a proxy. Only package managers get these, with scripts off. */
export const REGISTRY_ENV = [
  ...['http_proxy', 'https_proxy', 'no_proxy', 'npm_config_registry'].flatMap((name) => [name, name.toUpperCase()]),
  'COREPACK_NPM_REGISTRY',
  'YARN_REGISTRY',
  'YARN_NPM_REGISTRY_SERVER',
  'BUN_CONFIG_REGISTRY',
];

const LOCKFILES = Object.keys(LOCKS).filter((name) => !name.endsWith('-workspace.yaml'));

export const isLockfile = (file: string): boolean => LOCKFILES.includes(path.basename(file));

/** The lockfiles that govern the package in `dir`. Two mean that two package managers are in use. */
export function lockfilesOf(tree: Tree, dir: string): string[] {
  const byFolder = foldersUp(dir).map((folder) =>
    LOCKFILES.map((name) => joinPath(folder, name)).filter((file) => tree.files.has(file)),
  );
  return byFolder.find((files) => files.length > 0) ?? [];
}

/** The package manager of the package in `dir`, in a tree that is checked out. Default: npm. */
export async function findPackageManager(tree: Tree, dir = ''): Promise<PackageManager> {
  const found = await detect({ cwd: path.join(tree.root, dir), stopDir: tree.root });
  const { name, agent } = found ?? { name: 'npm', agent: 'npm' as const };
  const lockfile = lockfilesOf(tree, dir).find((file) => LOCKS[path.basename(file)] === name);
  const isBerry = agent === 'yarn' && lockfile && (await readText(tree, lockfile))?.includes('__metadata:');
  return { name, agent: isBerry ? 'yarn@berry' : agent, lockfile };
}

export function isOnPath(program: string): boolean {
  const folders = (process.env['PATH'] ?? '').split(path.delimiter);
  return folders.some((folder) => ['', '.cmd', '.exe'].some((end) => existsSync(path.join(folder, program + end))));
}
