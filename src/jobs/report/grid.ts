import { compareText, groupBy } from '../../model/collections.ts';
import { categoryOf, totalDebt } from '../../model/debt.ts';
import type { Finding } from '../../model/finding.ts';
import { scoreOf, type ProjectScore, type Score } from '../../model/score.ts';
import { NO_LAYER, type Grid } from '../../reports/html/data.ts';
import { createScorer, workspaceOf } from '../../scanners/score.ts';
import { folderOf, foldersUp } from '../../workspace/paths.ts';
import type { Project } from '../../workspace/project.ts';

const MOST_ROWS = 12;
const ROOT = '(root)';

export interface Areas {
  kind: Grid['rowKind'];
  areaOf(file: string): string;
}

/** Top-level folders, where one that holds most of the code, such as `src`, gives way to its own folders. */
function folderAreas(project: Project): Areas['areaOf'] {
  const sources = [...project.modules.values()].filter(({ role }) => role === 'source');
  const below = groupBy(
    sources.flatMap(({ file }) => foldersUp(folderOf(file))),
    (folder) => folder,
  );
  const isLarge = (folder: string): boolean => (below.get(folder)?.length ?? 0) > sources.length / 2;
  return (file) =>
    foldersUp(folderOf(file)).findLast((folder) => folder !== '' && !isLarge(folder)) ?? (folderOf(file) || ROOT);
}

/** The largest division that the repository has: domains, else workspaces with code, else folders. */
export function areasOf(project: Project, score: ProjectScore | null): Areas {
  if (score?.domains.length) return { kind: 'Domain', areaOf: (file) => project.domainOf(file) ?? '(no domain)' };
  const withCode = [...project.modules.values()].filter(({ role }) => role === 'source');
  const workspaces = groupBy(withCode, ({ file }) => workspaceOf(project, file));
  const isDivided = [...workspaces.values()].every(({ length }) => length <= 0.8 * withCode.length);
  if (!isDivided) return { kind: 'Folder', areaOf: folderAreas(project) };
  return { kind: 'Workspace', areaOf: (file) => project.packageOf(file)?.dir || ROOT };
}

export function buildGrid(project: Project, findings: readonly Finding[], { kind, areaOf }: Areas): Grid {
  const { files, score } = createScorer(project, findings);
  const findingsIn = groupBy(findings, ({ file }) => areaOf(file));
  const layerOf = (file: string): string => project.layerOf(file) ?? NO_LAYER;
  const used = new Set(files.map(layerOf));
  const layers = project.settings.layers.map(({ name }) => name).filter((name) => used.has(name));
  const columns =
    layers.length > 0
      ? [...layers, ...(used.has(NO_LAYER) ? [NO_LAYER] : [])]
      : [...new Set(findings.map(({ rule }) => categoryOf(rule)))].sort(compareText);
  const rows = [...groupBy(files, areaOf)]
    .map(([name, members]) => ({ name, members, total: score(members) }))
    .sort((a, b) => b.total.debt - a.total.debt || compareText(a.name, b.name));
  const cellOf = ({ name, members, total }: (typeof rows)[number], column: string): Score | null => {
    if (layers.length > 0) {
      const inLayer = members.filter((file) => layerOf(file) === column);
      return inLayer.length > 0 ? score(inLayer) : null;
    }
    const inCategory = findingsIn.get(name)?.filter(({ rule }) => categoryOf(rule) === column) ?? [];
    return scoreOf(totalDebt(inCategory), total.shapes);
  };
  // Every domain is shown, since somebody chose it.
  const shown = kind === 'Domain' ? rows : rows.slice(0, MOST_ROWS);
  return {
    rowKind: kind,
    columnKind: layers.length > 0 ? 'layer' : 'category',
    columns,
    rows: shown.map((row) => ({ name: row.name, total: row.total, cells: columns.map((name) => cellOf(row, name)) })),
    omittedRows: rows.length - shown.length,
  };
}
