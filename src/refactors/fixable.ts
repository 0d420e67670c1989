import type { Finding } from '../model/finding.ts';
import type { Analysis } from '../scanners/scan.ts';
import { withRelinkEdits } from './kinds/relink.ts';

/** Findings that say how a program can fix them. A baseline only postpones one; a suppression means "leave it". */
export function findingsWithRemedy({ result }: Analysis): Finding[] {
  const open = [...result.findings, ...result.accepted.filter(({ acceptedBy }) => acceptedBy !== 'suppression')];
  return result.complete ? open.filter(({ remedy, edits }) => remedy ?? edits?.length) : [];
}

/** As above, with what git must tell filled in. Edits by offset come first, while their files are still as scanned. */
export async function fixableFindings(analysis: Analysis): Promise<Finding[]> {
  const findings = findingsWithRemedy(analysis);
  return [
    ...findings.filter(({ remedy }) => !remedy),
    ...(await withRelinkEdits(analysis.project.tree, findings)),
    ...findings.filter(({ remedy }) => remedy && remedy.kind !== 'relink'),
  ];
}
