import type { LintResult } from '../model/scan-result.ts';

/** 2 when the job could not be done, 1 for a new error, else 0. */
export function exitCodeOf({ complete, findings }: LintResult): number {
  if (!complete) return 2;
  return findings.some(({ severity }) => severity === 'error') ? 1 : 0;
}
