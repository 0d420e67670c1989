import type { Finding } from './finding.ts';
import type { Score } from './score.ts';

export interface Check {
  /** The command, or a few words for one of our own checks. */
  name: string;
  /** `failing-on-base` is neither blamed on the change nor counted as a pass. */
  outcome: 'passed' | 'failed' | 'failing-on-base' | 'unavailable';
  /** Ran on all of the night's changes together, not on this commit alone. */
  together?: boolean;
  note?: string;
}

/** A verified change, as one commit on a local branch under `entropy/`. */
export interface Proposal {
  branch: string;
  commit: string;
  base: string;
  /** The theme, such as `dead-code`. Settings and refusals name it. */
  kind: string;
  area: string;
  title: string;
  why: string;
  findings: Finding[];
  files: { file: string; added: number; removed: number; deleted: boolean }[];
  checks: Check[];
  /** False when the repository's own checks are absent or could not run: the pull request opens as a draft. */
  verified: boolean;
  score?: { before: Score; after: Score };
  /** Further Markdown for the pull request's body, already safe to post. */
  notes?: string;
}
