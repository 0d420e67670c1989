import type { Finding } from './finding.ts';

/** Where a pattern stands today, and the commit that wrote it there. */
export interface Occurrence {
  file: string;
  line: number;
  endLine?: number;
  commit: string;
  /** The commit's date, in ISO form. */
  date: string;
  subject: string;
}

/** A rule's findings, or the copies of one clone, that keep reaching new files. */
export interface Spread {
  /** The same from night to night: the rule's id, and for a clone also its origin. */
  id: string;
  rule: string;
  /** The oldest occurrence that still exists. In a shallow clone its commit may only be the oldest one fetched. */
  origin: Occurrence;
  /** One for each file that it reached recently, oldest first. */
  copies: Occurrence[];
  /** All the files that hold it now. */
  files: number;
  /** New files a week. */
  rate: number;
  /** How to fix the origin. */
  fix: string;
  fingerprints: string[];
}

export interface Hotspot {
  file: string;
  debt: number;
  /** Recent commits that changed the file. */
  commits: number;
}

/** What history says should be fixed first. Both lists have the most pressing first. */
export interface Priorities {
  spread: Spread[];
  hotspots: Hotspot[];
}

/** Ranks findings for refactoring, lowest first: spreading patterns, then hotspots, then all others alike. */
export function rankBy({ spread, hotspots }: Priorities): (finding: Pick<Finding, 'file' | 'fingerprint'>) => number {
  const spreading = new Map(spread.flatMap(({ fingerprints }, rank) => fingerprints.map((id) => [id, rank] as const)));
  const hot = new Map(hotspots.map(({ file }, rank) => [file, spread.length + rank]));
  return ({ file, fingerprint }) => spreading.get(fingerprint) ?? hot.get(file) ?? spread.length + hotspots.length;
}
