import type { Check, Proposal } from './change.ts';
import type { AcceptedFinding, Diagnostic, Finding } from './finding.ts';
import type { GapSummary } from './gaps/summary.ts';
import type { Score } from './score.ts';
import type { ScoreChange } from './trend.ts';

export interface BranchReport extends Pick<Proposal, 'branch' | 'commit' | 'kind' | 'title' | 'verified'> {
  files: number;
  added: number;
  removed: number;
  checks: Check[];
}

/** A change that has no branch yet. */
export interface WaitingReport {
  kind: string;
  title: string;
  reason: string;
}

export interface PullReport {
  number: number;
  url: string;
  title: string;
  branch: string;
  /** `taken-over` means that a person committed to it, so we leave it alone. */
  action: 'opened' | 'refreshed' | 'kept' | 'taken-over' | 'withdrawn' | 'merged';
}

/** What `run --format json` prints. */
export interface NightReport {
  version: 1;
  complete: boolean;
  /** Nothing had changed, so the scan and the verification of the last run stand. */
  unchanged: boolean;
  published: boolean;
  /** The commit that was scanned. */
  commit: string;
  score: Score | null;
  change?: ScoreChange;
  /** Absent on an unchanged night when another machine made the scan. */
  findings?: Finding[];
  accepted?: AcceptedFinding[];
  diagnostics: Diagnostic[];
  branches: BranchReport[];
  waiting: WaitingReport[];
  pulls: PullReport[];
  gaps?: GapSummary;
  /** The dashboard issue's address. */
  dashboard?: string;
}
