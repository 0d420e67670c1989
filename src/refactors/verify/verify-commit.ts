import type { Proposal } from '../../model/change.ts';
import type { Finding } from '../../model/finding.ts';
import type { Analysis } from '../../scanners/scan.ts';
import { changedFiles } from '../commits.ts';
import { failedCheck, type Verdict } from './step.ts';
import { stepsFor, summarise } from './steps.ts';
import { withTrial, type TrialOptions } from './trial.ts';

export interface CommitToVerify extends TrialOptions {
  base: string;
  commit: string;
  /** The findings that must be gone. */
  fixes?: readonly Finding[];
}

export interface Verification extends Pick<Proposal, 'checks' | 'verified' | 'files' | 'score'> {
  /** No check failed, though some may not have run. */
  passed: boolean;
}

/** Every check, on this one commit, up to the first that fails. `analysis` is of the base. */
export function verifyCommit(analysis: Analysis, options: CommitToVerify): Promise<Verification> {
  const { base, commit, fixes = [] } = options;
  return withTrial(base, analysis.project.settings, options, async (trial) => {
    const files = await changedFiles(trial.checkout, base, commit);
    const verdicts: Verdict[] = [];
    for (const step of (await stepsFor(trial, { ...analysis, tree: base })).full) {
      if (!verdicts.some(failedCheck)) verdicts.push(await step({ tree: commit, files, fixes }));
    }
    return { ...summarise(analysis, verdicts), files, passed: !verdicts.some(failedCheck) };
  });
}
