import { BASELINE_FILE, parseBaseline, toEntry, withPaths } from '../model/baseline.ts';
import type { Finding } from '../model/finding.ts';
import { accepting, compareFindings, type Comparison, type KnownFinding } from '../model/known-findings.ts';
import type { LintResult } from '../model/scan-result.ts';
import { count, listOf } from '../model/words.ts';
import { tryGit } from '../workspace/git.ts';
import { renamesSince } from '../workspace/renames.ts';
import { commitTree, readText, type Tree } from '../workspace/tree.ts';

export async function readBaseline(tree: Tree): Promise<KnownFinding[] | undefined> {
  const text = tree.files.has(BASELINE_FILE) ? await readText(tree, BASELINE_FILE) : undefined;
  return text === undefined ? undefined : withPaths(parseBaseline(text), tree.files.keys());
}

/** The renames since the baseline was committed, if history reaches back to a time when `missing` existed. */
async function renamesSinceBaseline(tree: Tree, missing: readonly string[]): Promise<Map<string, string> | undefined> {
  const commit = await tryGit(tree.root, ['rev-list', '-1', 'HEAD', '--', BASELINE_FILE]);
  if (!commit || tree.kind !== 'working') return undefined;
  const before = await commitTree(tree, commit);
  return missing.some((file) => before.files.has(file)) ? renamesSince(tree, commit, before) : undefined;
}

export async function compareWithBaseline(
  findings: readonly Finding[],
  entries: readonly KnownFinding[],
  tree: Tree,
): Promise<Comparison> {
  const exists = (file: string): boolean => tree.files.has(file);
  const plain = compareFindings(findings, entries, { exists, renames: new Map() });
  const missing = plain.gone
    .flatMap((old) => [old, ...(old.related ?? [])].map(({ file }) => file))
    .filter((file) => !exists(file));
  // Only a new finding beside a lost file is worth asking git about.
  if (plain.added.length === 0 || missing.length === 0) return plain;
  return compareFindings(findings, entries, { exists, renames: await renamesSinceBaseline(tree, missing) });
}

/** Accepts the findings that the baseline lists. An entry is stale only if a complete scan of all files misses it. */
export async function applyBaseline(
  scan: LintResult,
  tree: Tree,
  scope: 'all files' | 'some files',
): Promise<LintResult> {
  const entries = scope === 'all files' || scan.findings.length > 0 ? await readBaseline(tree) : undefined;
  if (!entries) return scan;
  const { kept, gone } = await compareWithBaseline(scan.findings, entries, tree);
  const result = accepting(scan, kept, 'baseline');
  if (scope === 'some files' || !scan.complete || gone.length === 0) return result;
  const stale = gone.map(toEntry);
  const named = listOf([...new Set(stale.map(({ rule, file }) => `${rule} in ${file}`))], 3);
  const message = `${count(stale.length, 'stale entry', 'stale entries')}, for what is no longer found: ${named}. Run "entropy baseline --prune", or it could come back unseen.`;
  return { ...result, staleBaseline: stale, diagnostics: [...result.diagnostics, { file: BASELINE_FILE, message }] };
}

/** For a scan that is to see every finding, whatever state the baseline is in. */
export function withoutBaseline(tree: Tree): Tree {
  return { ...tree, files: new Map([...tree.files].filter(([file]) => file !== BASELINE_FILE)) };
}
