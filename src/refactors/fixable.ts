import type { Finding } from '../model/finding.ts';
import type { Analysis } from '../scanners/scan.ts';
import { globMatcher } from '../workspace/globs.ts';
import { joinPath } from '../workspace/paths.ts';
import type { Project } from '../workspace/project.ts';
import { isMaintained } from '../workspace/roles.ts';
import { withRelinkEdits } from './kinds/relink.ts';

/** A baseline only postpones a finding; a suppression means "leave it". */
function openFindings({ findings, accepted }: Analysis['result']): Finding[] {
  return [...findings, ...accepted.filter(({ acceptedBy }) => acceptedBy !== 'suppression')];
}

/** Findings that say how a program can fix them. An incomplete scan has none. */
export function findingsWithRemedy({ result }: Analysis): Finding[] {
  return result.complete ? openFindings(result).filter(({ remedy, edits }) => remedy ?? edits?.length) : [];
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

/** The shadcn tool copies these in whole, and people keep them as they came. */
function isKitComponent(project: Project, file: string): boolean {
  const settings = joinPath(project.packageOf(file)?.dir ?? '', 'components.json');
  return /(?:^|\/)components\/(?:ui|ai-elements)\//.test(file) && project.tree.files.has(settings);
}

/** Gives the reason, if there is one, why no refactor may edit or delete a file. */
export function barsIn({ project, result }: Analysis): (file: string, isDeleted: boolean) => string | undefined {
  const isIgnored = globMatcher(project.settings.ignore);
  const withSecret = new Set(
    openFindings(result)
      .filter(({ rule }) => rule === 'exposure/secret')
      .map(({ file }) => file),
  );
  return (file, isDeleted) => {
    // A diff would show the secret, and deleting it would silence the finding while history still holds it.
    if (withSecret.has(file)) return `${file} holds a secret, which must be dealt with first.`;
    if (project.modules.has(file) && (isIgnored(file) || !isMaintained(project.roleOf(file)))) {
      return `It would edit ${file}, which is ignored, generated, vendored or a fixture.`;
    }
    const isCopy = !isDeleted && isKitComponent(project, file);
    return isCopy ? `${file} is a copy from a component kit, and an update of it would undo the edit.` : undefined;
  };
}
