import { matchFindings, type Identified } from '../../model/fingerprint.ts';
import { everyFinding } from '../../model/scan-result.ts';
import type { Analysis } from '../../scanners/scan.ts';

/** Today's fingerprints of those earlier findings that still exist, followed through renames. */
export function surviving(earlier: readonly Identified[], analysis: Analysis): Set<string> {
  const { kept } = matchFindings(everyFinding(analysis.result), earlier, (file) =>
    analysis.project.tree.files.has(file),
  );
  return new Set(kept.map(({ fingerprint }) => fingerprint));
}
