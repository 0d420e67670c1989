import { compareText, groupBy } from '../../model/collections.ts';
import { categoryOf, totalDebt } from '../../model/debt.ts';
import type { Finding } from '../../model/finding.ts';
import { scoreOf, type ProjectScore, type Score } from '../../model/score.ts';
import { NO_LAYER, type Grid } from '../../reports/html/data.ts';
import { createScorer, workspaceOf, type Scorer } from '../../scanners/score.ts';
import { folderOf, foldersUp } from '../../workspace/paths.ts';
import type { Project } from '../../workspace/project.ts';

const MOST_ROWS = 12;
const ROOT = '(root)';

interface Areas {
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

interface Row {
  files: string[];
  findings: Finding[];
  shapes: number;
}

/** How the grid divides a row. */
interface Columns {
  kind: Grid['columnKind'];
  names: string[];
  cellOf(row: Row, name: string): Score | null;
}

function layerColumns(project: Project, { files, score }: Scorer): Columns {
  const layerOf = (file: string): string => project.layerOf(file) ?? NO_LAYER;
  const used = new Set(files.map(layerOf));
  return {
    kind: 'layer',
    names: [...project.settings.layers.map(({ name }) => name), NO_LAYER].filter((name) => used.has(name)),
    cellOf(row, name) {
      const members = row.files.filter((file) => layerOf(file) === name);
      return members.length > 0 ? score(members) : null;
    },
  };
}

function categoryColumns(findings: readonly Finding[]): Columns {
  return {
    kind: 'category',
    names: [...new Set(findings.map(({ rule }) => categoryOf(rule)))].sort(compareText),
    cellOf: (row, name) => scoreOf(totalDebt(row.findings.filter(({ rule }) => categoryOf(rule) === name)), row.shapes),
  };
}

export function buildGrid(project: Project, findings: readonly Finding[], { kind, areaOf }: Areas): Grid {
  const scorer = createScorer(project, findings);
  const findingsIn = groupBy(findings, ({ file }) => areaOf(file));
  const rows = [...groupBy(scorer.files, areaOf)]
    .map(([name, files]) => ({ name, files, findings: findingsIn.get(name) ?? [], ...scorer.score(files) }))
    .sort((a, b) => b.debt - a.debt || compareText(a.name, b.name));
  // Folders that are themselves the layers would only fill a diagonal.
  const leastLayers = kind === 'Domain' ? 1 : 2;
  const isLayered = rows.some(
    ({ files }) => new Set(files.flatMap((file) => project.layerOf(file) ?? [])).size >= leastLayers,
  );
  const columns = isLayered ? layerColumns(project, scorer) : categoryColumns(findings);
  // Every domain is shown, since somebody chose it.
  const shown = kind === 'Domain' ? rows : rows.slice(0, MOST_ROWS);
  return {
    rowKind: kind,
    columnKind: columns.kind,
    columns: columns.names,
    rows: shown.map((row) => ({
      name: row.name,
      total: scoreOf(row.debt, row.shapes),
      cells: columns.names.map((name) => columns.cellOf(row, name)),
    })),
    omittedRows: rows.length - shown.length,
  };
}
