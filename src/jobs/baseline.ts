import { baselineText, DamagedBaseline } from '../model/baseline.ts';
import { UserError } from '../model/errors.ts';
import { diagnosticText } from '../model/finding.ts';
import type { KnownFinding } from '../model/known-findings.ts';
import { blockersOf } from '../model/scan-result.ts';
import { listOf } from '../model/words.ts';
import { printable } from '../reports/printable.ts';
import { compareWithBaseline, readBaseline, withoutBaseline } from '../scanners/baseline.ts';
import { scanTree, type ScanOptions } from '../scanners/scan.ts';
import type { Tree } from '../workspace/tree.ts';

export interface BaselinePlan {
  text: string;
  size: number;
  added: number;
  removed: number;
  /** Names any secret that is newly accepted, since no scan will mention it again. */
  warning?: string;
}

/** A damaged baseline may be written afresh, which is how a merge conflict in it is settled. A newer one may not. */
async function earlierEntries(tree: Tree, prune: boolean): Promise<KnownFinding[]> {
  try {
    return (await readBaseline(tree)) ?? [];
  } catch (error) {
    if (error instanceof DamagedBaseline && !prune) return [];
    throw error;
  }
}

/** The baseline that accepts today's findings or, with `prune`, only those that it accepts already. */
export async function planBaseline(
  tree: Tree,
  { prune = false, ...options }: ScanOptions & { prune?: boolean },
): Promise<BaselinePlan> {
  const earlier = await earlierEntries(tree, prune);
  const result = await scanTree(withoutBaseline(tree), options);
  if (!result.complete) {
    const causes = blockersOf(result).map((cause) => printable(diagnosticText(cause)));
    throw new UserError(
      `An incomplete scan makes no baseline. Mend this, then run "entropy baseline": ${listOf(causes, 3)}`,
    );
  }
  const { added, kept, gone } = await compareWithBaseline(result.findings, earlier, tree);
  const findings = prune ? kept : result.findings;
  const fresh = prune ? [] : added;
  const secrets = fresh
    .filter(({ rule }) => rule === 'exposure/secret')
    .map(({ file, line }) => printable(`${file}:${line}`));
  const warning = `Check what looks like a credential at ${listOf(secrets)}. The baseline silences it too.`;
  return {
    text: baselineText(findings),
    size: findings.length,
    added: fresh.length,
    removed: gone.length,
    warning: secrets.length > 0 ? warning : undefined,
  };
}
