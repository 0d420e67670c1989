import type { Settings } from '../config/schema.ts';
import type { Finding } from '../model/finding.ts';
import { hashOf } from '../model/hash.ts';
import { accepting, compareFindings, type KnownFinding } from '../model/known-findings.ts';
import type { ScanResult } from '../model/scan-result.ts';
import { shortCommit } from '../model/words.ts';
import { openCache } from '../workspace/cache.ts';
import { withWorktreeToScan } from '../workspace/dependencies.ts';
import { installMark } from '../workspace/environment.ts';
import { resolveCommit, tryGit } from '../workspace/git.ts';
import { isCode } from '../workspace/paths.ts';
import { renamesSince } from '../workspace/renames.ts';
import { findSettingsFile, loadSettings } from '../workspace/settings.ts';
import { commitTree, workingTree, type Tree } from '../workspace/tree.ts';
import { withoutBaseline } from './baseline.ts';
import { scanTree, type ScanOptions } from './scan.ts';

interface Base {
  complete: boolean;
  debt: number | undefined;
  findings: KnownFinding[];
}

/** The base is judged by the same settings and packages, so that only the change to the code can make a difference. */
export async function scanBase(tree: Tree, commit: string, settings: Settings, options: ScanOptions): Promise<Base> {
  const bases = openCache<Base>(tree, 'bases', options.cache !== false && settings.source?.pure !== false);
  const key = hashOf(commit, settings, installMark(tree.root));
  const known = bases.get(key);
  if (known) return known;
  options.progress?.(`Checking out ${shortCommit(commit)}`);
  const { complete, score, findings, accepted } = await withWorktreeToScan(tree, commit, async (checkout) =>
    scanTree(withoutBaseline(await workingTree(checkout)), { ...options, settings }),
  );
  const base = { complete, debt: score?.debt, findings: [...findings, ...accepted] };
  if (complete) bases.set(key, base);
  bases.save(4);
  return base;
}

/** Accepts those findings in the scan of a working tree that `commit` had too. */
export async function acceptSince(
  result: ScanResult,
  tree: Tree,
  commit: string,
  options: ScanOptions = {},
): Promise<ScanResult> {
  if (result.findings.length === 0) return result;
  const before = await commitTree(tree, commit);
  const settingsFile = findSettingsFile(before);
  if (![...before.files.keys()].some((file) => isCode(file) && file !== settingsFile)) return result;
  const settings = options.settings ?? (await loadSettings(tree, options));
  const [base, renames] = await Promise.all([
    scanBase(tree, commit, settings, options),
    renamesSince(tree, commit, before),
  ]);
  // Findings that are already accepted take part, or their earlier selves would answer for new ones.
  const all = [...result.accepted, ...result.findings];
  const added = new Set(compareFindings(all, base.findings, { exists: (file) => tree.files.has(file), renames }).added);
  const isUntouched = ({ file }: Finding): boolean => tree.files.get(file)?.hash === before.files.get(file)?.hash;
  const old = result.findings.filter((finding) => !added.has(finding) || (!base.complete && isUntouched(finding)));
  const message = `The scan of ${shortCommit(commit)} was incomplete, so only findings in changed files count as new.`;
  const diagnostics = base.complete ? result.diagnostics : [...result.diagnostics, { message }];
  return { ...accepting(result, old, 'base'), diagnostics };
}

/** The point where HEAD left `ref`, so that what has happened on `ref` since then does not count. */
export async function forkPoint({ root }: Tree, ref: string): Promise<string> {
  const commit = await resolveCommit(root, ref);
  return (await tryGit(root, ['merge-base', commit, 'HEAD'])) ?? commit;
}

export async function scanSince(tree: Tree, ref: string, options: ScanOptions): Promise<ScanResult> {
  const fork = await forkPoint(tree, ref);
  return acceptSince(await scanTree(tree, options), tree, fork, options);
}
