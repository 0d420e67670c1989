import type { Finding } from '../../model/finding.ts';
import { matchFindings, type Identified } from '../../model/fingerprint.ts';
import type { Analysis } from '../../scanners/scan.ts';

/** Baselined findings count too: they get pull requests like any other. */
export function everyFinding({ result }: Analysis): Finding[] {
  return [...result.findings, ...result.accepted];
}

/** Today's fingerprints of those earlier findings that still exist, followed through renames. */
export function surviving(earlier: readonly Identified[], analysis: Analysis): Set<string> {
  const { kept } = matchFindings(everyFinding(analysis), earlier, (file) => analysis.project.tree.files.has(file));
  return new Set(kept.map(({ fingerprint }) => fingerprint));
}
