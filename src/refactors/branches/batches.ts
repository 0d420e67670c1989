// Groups changes into what one pull request holds, best first. Pure arithmetic.
import type { ChangeKind } from '../../model/change.ts';
import { compareText, groupBy, sum } from '../../model/collections.ts';
import { totalDebt } from '../../model/debt.ts';
import type { Finding } from '../../model/finding.ts';
import { folderOf, joinPath } from '../../workspace/paths.ts';
import type { Project } from '../../workspace/project.ts';
import { branchName } from '../branch-name.ts';
import type { Change } from '../plan.ts';

/** Changes of one kind in one area. */
export interface Batch {
  kind: ChangeKind;
  area: string;
  branch: string;
  changes: Change[];
}

export interface Limits {
  maxFiles: number;
  maxLines: number;
}

/** Folders that hold a package's code and say nothing about it. */
const SOURCE_ROOT = /^(?:src|lib|app|source)$/;

/** Review effort in lines: what opening a pull request costs, and what each file does. */
const EFFORT = { pullRequest: 60, file: 10 };

/** Keywords alone are not worth a review until there are this many. */
const MIN_EXPORTS = 3;

/** The package, and the first folder in it that says something. It depends on the path alone, so it is stable. */
export function areaOf(project: Pick<Project, 'packageOf'>, file: string): string {
  const root = project.packageOf(file)?.dir ?? '';
  const folders = folderOf(file).slice(root.length).split('/').filter(Boolean);
  return joinPath(root, ...folders.slice(0, SOURCE_ROOT.test(folders[0] ?? '') ? 2 : 1));
}

export const findingsOf = (changes: readonly Change[]): Finding[] => changes.flatMap(({ findings }) => findings);
export const filesOf = (changes: readonly Change[]): Set<string> => new Set(changes.flatMap(({ files }) => files));
const linesOf = (changes: readonly Change[]): number => sum(changes.map(({ lines }) => lines));

export function fits(changes: readonly Change[], { maxFiles, maxLines }: Limits): boolean {
  return filesOf(changes).size <= maxFiles && linesOf(changes) <= maxLines;
}

export function isTrivial(changes: readonly Change[]): boolean {
  return changes.every(({ kind }) => kind === 'exports') && findingsOf(changes).length < MIN_EXPORTS;
}

/** Debt paid for the effort of a review. */
function valueOf(changes: readonly Change[]): number {
  const worth = changes[0]?.kind === 'exports' ? 0.25 : 1;
  const effort = EFFORT.pullRequest + EFFORT.file * filesOf(changes).size + linesOf(changes) / 2;
  return (worth * totalDebt(findingsOf(changes))) / effort;
}

/** A change is filed under the finding that weighs most. */
function homeOf({ findings }: Change): string {
  return findings.toSorted((a, b) => (b.lines ?? 0) - (a.lines ?? 0) || compareText(a.file, b.file))[0]!.file;
}

/** As many of the changes as the limits allow, the most valuable first. */
export function pack(
  changes: readonly Change[],
  limits: Limits,
  isFree: (changes: Change[]) => boolean = () => true,
): Change[] {
  const packed: Change[] = [];
  for (const change of changes.toSorted((a, b) => valueOf([b]) - valueOf([a]))) {
    if (fits([...packed, change], limits) && isFree([...packed, change])) packed.push(change);
  }
  return packed;
}

/** `priority` ranks findings, lowest first. The most pressing finding up to doubles the value of its batch. */
export function toBatches(
  changes: readonly Change[],
  project: Pick<Project, 'packageOf'>,
  limits: Limits,
  priority: (finding: Finding) => number = () => 0,
): Batch[] {
  const batches = [...groupBy(changes, (change) => branchName(change.kind, areaOf(project, homeOf(change))))].map(
    ([branch, group]) => {
      const packed = pack(group, limits);
      const rank = Math.min(...findingsOf(packed).map(priority));
      const batch = { kind: group[0]!.kind, area: areaOf(project, homeOf(group[0]!)), branch, changes: group };
      return { batch, value: valueOf(packed) * (1 + 1 / (1 + Math.max(rank, 0) / 5)) };
    },
  );
  return batches
    .sort((a, b) => b.value - a.value || compareText(a.batch.branch, b.batch.branch))
    .map(({ batch }) => batch);
}
