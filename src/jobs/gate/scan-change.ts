import type { Settings } from '../../config/schema.ts';
import { diagnosticText, SEVERITIES } from '../../model/finding.ts';
import { blockersOf } from '../../model/scan-result.ts';
import { withoutBaseline } from '../../scanners/baseline.ts';
import { scanTree, type ScanOptions } from '../../scanners/scan.ts';
import { acceptSince, scanBase } from '../../scanners/since.ts';
import { withWorktreeToScan } from '../../workspace/dependencies.ts';
import { loadSettings } from '../../workspace/settings.ts';
import { differingFiles, workingTree, type Tree } from '../../workspace/tree.ts';
import type { Change } from './change.ts';
import { failedScan, type ScanRecord } from './scan-record.ts';

/** What the base had is accepted anyway, so no baseline is read: the change cannot add to it. */
async function compare(change: Change, tree: Tree, options: ScanOptions & { settings: Settings }): Promise<ScanRecord> {
  const { start, head } = change;
  const { failOn, maxDebtIncrease } = options.settings.gate;
  const scan = await scanTree(withoutBaseline(tree), options);
  if (!scan.complete) {
    const problems = blockersOf(scan).map((cause) => `The scan is incomplete. ${diagnosticText(cause)}`);
    return failedScan(change, problems);
  }
  const before = (await scanBase(tree, start, options.settings, options)).debt;
  const added = (await acceptSince(scan, tree, start, options)).findings;
  const findings = added.map(({ rule, severity, file, line, message, fix, fingerprint }) => {
    const failing = SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(failOn);
    return { rule, severity, file, line, message, fix, fingerprint, failing };
  });
  const debt = before === undefined || !scan.score ? null : { before, after: scan.score.debt };
  return { version: 1, start, head, complete: true, problems: [], findings, withheld: 0, debt, maxDebtIncrease };
}

/** Scans both ends of a change under the settings of its base. This runs the change's own tool configs. */
export async function scanChange(change: Change, progress?: (step: string) => void): Promise<ScanRecord> {
  const { repository, head, trees } = change;
  const options = { settings: await loadSettings(trees.base), progress };
  const working = await workingTree(repository);
  if (differingFiles(working, trees.head).length === 0) return compare(change, working, options);
  return withWorktreeToScan(repository, head, async (checkout) =>
    compare(change, await workingTree(checkout), options),
  );
}
