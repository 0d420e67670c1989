import type { Diagnostic, Finding } from './finding.ts';
import type { Score } from './score.ts';

/** The themes of changes. Branch names, settings and refusals name them. */
export const CHANGE_KINDS = [
  'dead-code',
  'exports',
  'dependencies',
  'duplicates',
  'architecture',
  'pass-throughs',
  'reexports',
  'doc-links',
  'rule-fixes',
] as const;

export type ChangeKind = (typeof CHANGE_KINDS)[number];

export interface Check {
  /** The command, or a few words for one of our own checks. */
  name: string;
  /** `failing-on-base` is neither blamed on the change nor counted as a pass. */
  outcome: 'passed' | 'failed' | 'failing-on-base' | 'unavailable';
  /** Ran on all of the night's changes together, not on this commit alone. */
  together?: boolean;
  note?: string;
}

export interface ChangedFile {
  file: string;
  added: number;
  removed: number;
  deleted: boolean;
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
  files: ChangedFile[];
  checks: Check[];
  /** False when the repository's own checks are absent or could not run: the pull request opens as a draft. */
  verified: boolean;
  score?: { before: Score; after: Score };
  /** Further Markdown for the pull request's body, already safe to post. */
  notes?: string;
}

/** A change that has no branch yet, and why. */
export interface WaitingChange extends Pick<Proposal, 'kind' | 'area' | 'title'>, LeftAlone {}

/** The reason of a change that only the limits on pull requests hold back. */
export const NO_SLOT = 'Waits for a free slot.';

/** Findings that a refactor exists for, and why it was not made. */
export interface LeftAlone {
  findings: Finding[];
  reason: string;
  /** It failed a check, so waiting alone will not bring it. */
  failed?: boolean;
}

export interface FixOutcome extends Pick<Proposal, 'files' | 'checks' | 'verified' | 'score'> {
  fixed: Finding[];
  left: LeftAlone[];
  /** What deserves a look in the diff, a sentence each. */
  caveats: string[];
  patch: string;
}

export const NOTHING_FIXED: FixOutcome = {
  fixed: [],
  left: [],
  caveats: [],
  files: [],
  patch: '',
  checks: [],
  verified: false,
};

/** What `fix --format json` prints. */
export interface FixReport extends FixOutcome {
  version: 1;
  /** False when the scan was incomplete, and so nothing was changed. */
  complete: boolean;
  dryRun: boolean;
  diagnostics: Diagnostic[];
}
