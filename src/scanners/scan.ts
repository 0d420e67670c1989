import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Settings } from '../config/schema.ts';
import { hashOf } from '../model/hash.ts';
import type { ScanResult } from '../model/scan-result.ts';
import { openCache } from '../workspace/cache.ts';
import { installMark } from '../workspace/environment.ts';
import type { Repository } from '../workspace/git.ts';
import { loadSettings } from '../workspace/settings.ts';
import { workingTree, type Tree } from '../workspace/tree.ts';
import type { Analysis } from './analyse.ts';

export type { Analysis };

export interface ScanOptions {
  /** False neither reads nor writes any cache. */
  cache?: boolean;
  progress?: (step: string) => void;
  /** In place of the checkout's own, as when a change must be judged by the settings of its base. */
  settings?: Settings;
}

async function analyseLate(tree: Tree, settings: Settings, { cache = true, progress }: ScanOptions): Promise<Analysis> {
  return (await import('./analyse.ts')).analyseTree(tree, settings, { cache, progress });
}

/** Scans a checkout's working tree, and gives the project behind the result too. */
export async function analyse(repository: Repository, options: ScanOptions = {}): Promise<Analysis> {
  const tree = await workingTree(repository);
  return analyseLate(tree, options.settings ?? (await loadSettings(tree, options)), options);
}

function keyOf(tree: Tree, settings: Settings): string {
  const excludes = path.join(tree.privateDir, '..', 'info', 'exclude');
  const files = [...tree.files].map(([file, { hash, executable }]) => `${file} ${hash} ${executable}`);
  return hashOf(
    files,
    [...tree.opaque],
    settings,
    installMark(tree.root),
    existsSync(excludes) && readFileSync(excludes, 'utf8'),
  );
}

/** Scans a working tree. When nothing has changed since a complete scan, that is the answer. */
export async function scanTree(tree: Tree, options: ScanOptions = {}): Promise<ScanResult> {
  const settings = options.settings ?? (await loadSettings(tree, options));
  const results = openCache<ScanResult>(tree, 'results', options.cache !== false && settings.source?.pure !== false);
  const key = keyOf(tree, settings);
  const known = results.get(key);
  if (known) return known;
  const { result } = await analyseLate(tree, settings, options);
  // A file that was saved during the scan would leave this result under the wrong key.
  if (result.complete && options.cache !== false && keyOf(await workingTree(tree, { cache: true }), settings) === key) {
    results.set(key, result);
    results.save(2);
  }
  return result;
}

export async function scanRepository(repository: Repository, options: ScanOptions = {}): Promise<ScanResult> {
  return scanTree(await workingTree(repository), options);
}
