import type { Check } from './change.ts';
import { compareText, groupBy } from './collections.ts';

export type AgentRole = 'planner' | 'tester' | 'implementer' | 'reviewer';

/** Why a try failed. Reports keep the word, and `remediate --history` tallies it. */
export type Cause =
  | 'unsound-base'
  | 'open-questions'
  | 'agent-failed'
  | 'timed-out'
  | 'no-change'
  | 'out-of-scope'
  | 'protected-path'
  | 'suppression'
  | 'weakened-test'
  | 'oversize'
  | 'no-failing-case'
  | 'check-failed'
  | 'review-rejected'
  | 'not-delivered';

export interface Failure {
  cause: Cause;
  /** For the agent and the report alike. */
  message: string;
  /** For the agent: a command's output may hold anything, so a report's steps leave it out. */
  detail?: string;
}

export interface AttemptStep {
  role: AgentRole | 'preflight' | 'delivery';
  /** The agent's command line. */
  command?: string;
  startedAt: string;
  seconds: number;
  failures: Failure[];
}

/** What one attempt at a task leaves, and what `remediate --format json` prints. */
export interface AttemptReport {
  version: 1;
  task: { id: string; title: string };
  base: string;
  startedAt: string;
  seconds: number;
  outcome: 'repaired' | 'handed-over';
  /** Why the last try was not followed by another. */
  stopped?: string;
  /** The end of what the last failing command printed. It is shown to the user, and never stored or posted. */
  output?: string;
  steps: AttemptStep[];
  /** `met` is set by our own checks alone, never by what an agent says. */
  criteria: { text: string; met: boolean }[];
  checks: Check[];
  /** What the change removes, a line for each file. */
  deletions: string[];
  versions: Record<string, string>;
  branch?: string;
  commit?: string;
  pullRequest?: string;
}

/** What is read back of a stored report. */
export interface PastAttempt extends Pick<AttemptReport, 'task' | 'startedAt' | 'seconds'> {
  outcome: string;
  steps: { failures: { cause: string }[] }[];
}

export interface AttemptTally {
  attempts: number;
  repaired: number;
  /** Failed tries by cause, the commonest first. */
  causes: Record<string, number>;
}

export function tallyAttempts(reports: readonly PastAttempt[]): AttemptTally {
  const causes = reports.flatMap(({ steps }) =>
    steps.flatMap(({ failures }) => [...new Set(failures.map(({ cause }) => cause))]),
  );
  const counts = [...groupBy(causes, String)].map(([cause, all]) => [cause, all.length] as const);
  return {
    attempts: reports.length,
    repaired: reports.filter(({ outcome }) => outcome === 'repaired').length,
    causes: Object.fromEntries(counts.sort((a, b) => b[1] - a[1] || compareText(a[0], b[0]))),
  };
}
