import { append, groupBy } from '../../model/collections.ts';
import { debtOf } from '../../model/debt.ts';
import { isPublishable, type AcceptedFinding, type Finding, type Place } from '../../model/finding.ts';
import { codeExcerpt } from '../../reports/excerpt.ts';
import { EXCERPT, shownLines, type ReportData, type ReportFile, type ReportPlace } from '../../reports/html/data.ts';
import { workspaceOf } from '../../scanners/score.ts';
import { readCodeowners } from '../../workspace/codeowners.ts';
import type { Project } from '../../workspace/project.ts';
import { readTexts } from '../../workspace/tree.ts';

/** Excerpts are taken a block at a time, so that a file with thousands of findings is not split thousands of times. */
const BLOCK_LINES = 20;

function codeAt(
  source: string,
  file: string,
  places: readonly Place[],
  exposed: readonly Finding[],
): ReportFile['code'] {
  const wanted = new Set(places.flatMap(shownLines));
  const starts = new Set([...wanted].map((line) => line - ((line - 1) % BLOCK_LINES)));
  const lines = [...starts].flatMap((line) =>
    codeExcerpt(source, { file, line, endLine: line + BLOCK_LINES - 1 }, exposed, { around: 0, most: BLOCK_LINES }),
  );
  return Object.fromEntries(lines.filter(({ number }) => wanted.has(number)).map(({ number, text }) => [number, text]));
}

interface FileFacts {
  areaOf(file: string): string;
  isEdited(file: string): boolean;
}

/** The findings that may be published, with the files that they name and those files' lines. */
export async function describeFindings(
  project: Project,
  all: readonly (Finding | AcceptedFinding)[],
  { areaOf, isEdited }: FileFacts,
): Promise<Pick<ReportData, 'files' | 'findings' | 'withheld'>> {
  const shown = all.filter(isPublishable);
  const exposedIn = groupBy(
    all.filter((finding) => !isPublishable(finding)),
    ({ file }) => file,
  );
  const placesIn = new Map<string, Place[]>();
  const withRelated = (finding: Finding): Place[] => [finding, ...(finding.related ?? []).slice(0, EXCERPT.related)];
  for (const place of shown.flatMap(withRelated)) append(placesIn, place.file, place);
  const paths = [...placesIn.keys()];
  const indexOf = new Map(paths.map((file, index) => [file, index]));
  const toPlace = ({ file, line, endLine }: Place): ReportPlace => ({ file: indexOf.get(file)!, line, endLine });
  const [texts, ownersOf] = await Promise.all([readTexts(project.tree, paths), readCodeowners(project.tree)]);
  return {
    files: paths.map((path) => ({
      path,
      area: areaOf(path),
      domain: project.domainOf(path),
      layer: project.layerOf(path),
      workspace: workspaceOf(project, path),
      owners: ownersOf(path),
      edited: isEdited(path) || undefined,
      code: codeAt(texts.get(path) ?? '', path, placesIn.get(path)!, exposedIn.get(path) ?? []),
    })),
    findings: shown
      .map((finding) => ({
        ...toPlace(finding),
        id: finding.fingerprint,
        rule: finding.rule,
        severity: finding.severity,
        message: finding.message,
        fix: finding.fix,
        debt: debtOf(finding),
        evidence: finding.evidence,
        related: withRelated(finding).slice(1).map(toPlace),
        moreRelated: Math.max(0, (finding.related?.length ?? 0) - EXCERPT.related) || undefined,
        acceptedBy: 'acceptedBy' in finding ? finding.acceptedBy : undefined,
      }))
      .sort((a, b) => b.debt - a.debt),
    withheld: all.length - shown.length,
  };
}
