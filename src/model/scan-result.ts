import type { KnownFinding } from './known-findings.ts';
import type { AcceptedFinding, Diagnostic, Finding } from './finding.ts';
import type { ProjectScore } from './score.ts';

/** What `lint --format json` prints. */
export interface LintResult {
  version: 1;
  complete: boolean;
  findings: Finding[];
  /** Silenced findings. They never fail a command, and they still count as debt. */
  accepted: AcceptedFinding[];
  diagnostics: Diagnostic[];
  /** Entries of the baseline that a complete scan no longer finds. */
  staleBaseline?: KnownFinding[];
}

/** What `scan --format json` prints. */
export interface ScanResult extends LintResult {
  /** Null when the scan is incomplete. */
  score: ProjectScore | null;
}

/** Active and accepted alike: a silenced finding still counts as debt, and can still be fixed. */
export function everyFinding({ findings, accepted }: LintResult): Finding[] {
  return [...findings, ...accepted];
}

/** Why a scan is incomplete. */
export function blockersOf({ diagnostics }: Pick<LintResult, 'diagnostics'>): Diagnostic[] {
  return diagnostics.filter(({ blocking }) => blocking);
}
