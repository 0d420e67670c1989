import type { Finding } from './finding.ts';
import type { Approval, CheckVerdict } from './review.ts';
import type { Weakening } from './test-cases.ts';

/** The checks that the two stages report. A contract may list them among its required checks. */
export const GATE_CHECKS = { preflight: 'risk-policy-gate', merge: 'risk-policy-gate/merge' };

export interface NewFinding extends Pick<
  Finding,
  'rule' | 'severity' | 'file' | 'line' | 'message' | 'fix' | 'fingerprint'
> {
  /** It is severe enough to refuse the change. */
  failing: boolean;
}

export interface AddedSuppression {
  file: string;
  line: number;
  /** Such as `@ts-ignore` or `entropy-ignore dead/export`. */
  directive: string;
}

/** What one step of the gate has to say. */
export interface Judgement {
  /** Why the change is refused, a sentence or two each. */
  reasons: string[];
  /** What a reviewer should know, though it refuses nothing. */
  notes: string[];
}

/** What `gate --format json` prints. */
export interface GateResult extends Judgement {
  version: 1;
  stage: keyof typeof GATE_CHECKS;
  verdict: 'pass' | 'fail';
  tier: string;
  requiredChecks: string[];
  /** The commit that the contract and settings came from. */
  base: string;
  head: string;
  /** Both paths of a rename are here. */
  files: { file: string; tier: string }[];
  /** False when a scan was incomplete, which also refuses the change. */
  complete: boolean;
  findings: NewFinding[];
  debt: { before: number; after: number } | null;
  weakenedTests: Weakening[];
  addedSuppressions: AddedSuppression[];
  /** The review agent's, and at the merge stage the tier's. */
  checks: CheckVerdict[];
  approval?: Approval;
  resolvedThreads?: number;
}
