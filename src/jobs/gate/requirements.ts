import type { EvidenceRule } from '../../config/risk-contract.ts';
import { GATE_CHECKS, type Judgement } from '../../model/gate.ts';
import type { Approval, CheckVerdict } from '../../model/review.ts';
import { listOf, shortCommit } from '../../model/words.ts';
import { globMatcher } from '../../workspace/globs.ts';
import type { Change } from './change.ts';
import { defaultEvidenceDir } from './evidence/manifest.ts';
import { verifyEvidence } from './evidence/verify.ts';

export interface GateOptions {
  /** Also require what the tier needs before it merges. */
  merge?: boolean;
  /** A file with the result of an earlier scan, to use in place of scanning. */
  scan?: string;
  /** The folder of the evidence manifest. Giving it makes evidence count at either stage. */
  evidence?: string;
  progress?(step: string): void;
}

/** The gate's own checks are met by the very run that asks. */
export function otherChecks({ tier }: Change): string[] {
  return tier.requiredChecks.filter((name) => !Object.values(GATE_CHECKS).includes(name));
}

export function checkReasons(checks: readonly CheckVerdict[], head: string): string[] {
  return checks
    .filter(({ state }) => state !== 'success')
    .map(({ name, state, note = '' }) =>
      `The required check "${name}" is not a success on ${shortCommit(head)}: ${state}. ${note}`.trim(),
    );
}

/** Whatever the contract says, nobody changes the rules without a person seeing it. */
export function needsApproval({ tier, files, policy }: Change): boolean {
  return tier.requireApproval || files.some(policy.guards);
}

export function describeApproval({ state, by, commit = '' }: Approval, head: string): string {
  if (state === 'approved') return `${by} approved ${shortCommit(head)}.`;
  if (state === 'changes-requested') return `${by} asked for changes.`;
  if (state === 'missing') return `Nobody has approved ${shortCommit(head)}.`;
  return `The approval by ${by} is stale: it is of ${shortCommit(commit)}, and the head is ${shortCommit(head)}.`;
}

function evidenceRules({ policy, files }: Change): EvidenceRule[] {
  return policy.contract.evidence.filter(({ paths }) => files.some(globMatcher(paths)));
}

/** Evidence comes from the costly jobs that the preflight runs ahead of, so the preflight only says what is due. */
export async function judgeEvidence(change: Change, { merge, evidence }: GateOptions): Promise<Partial<Judgement>> {
  const rules = evidenceRules(change);
  if (rules.length === 0) return {};
  const flows = listOf([...new Set(rules.flatMap((rule) => rule.flows.map((flow) => `"${flow}"`)))]);
  const dir = evidence ?? defaultEvidenceDir(change.repository);
  const faults = await verifyEvidence(rules, dir, change.head, new Date());
  if (faults.length === 0) return { notes: [`The evidence for ${flows} is verified.`] };
  if (merge || evidence) return { reasons: faults };
  return { notes: [`Before it merges, the change needs fresh evidence for ${flows}.`] };
}
