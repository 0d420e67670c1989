import type { AcceptedFinding, Diagnostic, Severity } from '../../model/finding.ts';
import type { GapSummary } from '../../model/gaps/summary.ts';
import type { GroupGraph } from '../../model/group-graph.ts';
import type { Score } from '../../model/score.ts';
import type { ScoreRecord } from '../../model/trend.ts';
import type { ScoreSummary } from '../score/summary.ts';

/** Lines of one file. `file` is an index into `ReportData.files`. */
export interface ReportPlace {
  file: number;
  line: number;
  endLine?: number;
}

export interface ReportFinding extends ReportPlace {
  /** The fingerprint. */
  id: string;
  rule: string;
  severity: Severity;
  message: string;
  fix: string;
  debt: number;
  evidence?: string[];
  related: ReportPlace[];
  /** Related places beyond those given. */
  moreRelated?: number;
  acceptedBy?: AcceptedFinding['acceptedBy'];
}

export interface ReportFile {
  path: string;
  /** Its row in the grid. */
  area: string;
  domain?: string;
  layer?: string;
  workspace?: string;
  owners: string[];
  /** It differs from the commit, so a permalink could point at the wrong line. */
  edited?: boolean;
  /** The lines that the page shows, by number. Findings that are close together share them. */
  code: Record<number, string>;
}

/** Domains by layers. Without domains the rows are workspaces or folders; without layers the columns are categories. */
export interface Grid {
  rowKind: 'Domain' | 'Workspace' | 'Folder';
  columnKind: 'layer' | 'category';
  columns: string[];
  /** A cell with no code is null. */
  rows: { name: string; total: Score; cells: (Score | null)[] }[];
  omittedRows: number;
}

/** All that the page knows. It may be published, so it holds no exposure finding and no line with a secret. */
export interface ReportData {
  name: string;
  version: string;
  commit: { id: string; date: string };
  /** The working tree differs from the commit. */
  edited: boolean;
  webUrl?: string;
  /** Absent when the scan is incomplete. */
  summary?: ScoreSummary;
  grid?: Grid;
  /** Oldest first, ending with this scan if it is complete. */
  trend: ScoreRecord[];
  /** The layers, in the order of the settings. */
  graph: GroupGraph;
  gaps: GapSummary;
  /** Why the scan is incomplete. */
  blocking: Diagnostic[];
  /** Why each rule matters, by id. */
  reasons: Record<string, string>;
  files: ReportFile[];
  /** The most debt first. */
  findings: ReportFinding[];
  withheld: number;
}

/** How much of a place the page shows. */
export const EXCERPT = { around: 2, most: 24, related: 5 };

export function shownLines({ line, endLine = line }: Omit<ReportPlace, 'file'>): number[] {
  const first = Math.max(1, line - EXCERPT.around);
  const last = Math.min(endLine + EXCERPT.around, line + EXCERPT.most - 1);
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

/** The grid's column for files that are in no layer. */
export const NO_LAYER = '(no layer)';
