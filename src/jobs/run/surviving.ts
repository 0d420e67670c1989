import { matchFindings } from '../../model/fingerprint.ts';
import { compareFindings } from '../../model/known-findings.ts';
import type { PullFinding } from '../../model/pull-records.ts';
import { everyFinding } from '../../model/scan-result.ts';
import type { Analysis } from '../../scanners/scan.ts';

/**
 * Today's fingerprints of those earlier findings that still exist, followed through renames. A group still
 * exists when it is reported at another of its places, and also when it has grown.
 */
export function surviving(earlier: readonly PullFinding[], analysis: Analysis): Set<string> {
  const now = everyFinding(analysis.result);
  const exists = (file: string): boolean => analysis.project.tree.files.has(file);
  const groups = earlier.flatMap(({ group, ...finding }) => (group ? [{ ...finding, ...group }] : []));
  const kept = [
    ...matchFindings(now, earlier, exists).kept,
    ...(groups.length > 0 ? compareFindings(now, groups, { exists, renames: undefined }).kept : []),
  ];
  return new Set(kept.map(({ fingerprint }) => fingerprint));
}
