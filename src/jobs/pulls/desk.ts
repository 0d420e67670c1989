import { z } from 'zod';
import type { Settings } from '../../config/schema.ts';
import type { GitHub } from '../../github/client.ts';
import { defineMarker } from '../../github/markers.ts';
import type { Pull } from '../../github/pulls.ts';
import type { Proposal } from '../../model/change.ts';
import { hashOf } from '../../model/hash.ts';
import { toPullFinding, type PullRecord } from '../../model/pull-records.ts';
import { pullFindingSchema } from '../../store/pull-records.ts';
import type { State } from '../../store/state-branch.ts';
import { git, type Repository } from '../../workspace/git.ts';

/** What every step of publishing works with. */
export interface PullDesk {
  repository: Repository;
  github: GitHub;
  state: State;
  settings: Settings['pullRequests'];
  baseBranch: string;
  /** The tip of the base branch on origin. */
  base: string;
  now: Date;
}

const markShape = {
  kind: z.string(),
  branch: z.string(),
  commit: z.string(),
  files: z.array(z.string()),
  /** Hashes of those files before and after the change. While both hold, it neither differs nor conflicts. */
  before: z.string(),
  after: z.string(),
  findings: z.array(pullFindingSchema),
  verified: z.boolean(),
  /** Every check passed on this very commit, and the settings let it merge without a person. */
  mergesItself: z.boolean(),
  /** Set by the same request that closes it, so that our closing is never taken for a refusal. */
  withdrawn: z.boolean().optional(),
};

/** What a pull request's hidden marker says of it. */
export type Mark = z.output<z.ZodObject<typeof markShape>>;

export const pullMarker = defineMarker('pull', markShape);

/** A proposal, with the mark that its pull request gets. */
export interface Change {
  proposal: Proposal;
  mark: Mark;
}

/** One of our open pull requests. */
export interface OwnPull {
  pull: Pull;
  mark: Mark;
  /** A person committed to it, built on it, gave it another base, or reopened it after we closed it. */
  takenOver: boolean;
}

async function hashFiles(repository: Repository, commit: string, files: string[]): Promise<string> {
  return hashOf(files, await git(repository.root, ['--literal-pathspecs', 'ls-tree', '-z', commit, '--', ...files]));
}

export async function toChange(repository: Repository, proposal: Proposal): Promise<Change> {
  const { kind, branch, commit, verified } = proposal;
  const files = proposal.files.map(({ file }) => file);
  const [before, after] = await Promise.all([
    hashFiles(repository, proposal.base, files),
    hashFiles(repository, commit, files),
  ]);
  const findings = proposal.findings.map(toPullFinding);
  return { proposal, mark: { kind, branch, commit, files, before, after, findings, verified, mergesItself: false } };
}

/** Whether the pull request already holds this change, and still applies to the base. */
export function isCurrent({ pull, mark }: OwnPull, change: Change): boolean {
  return pull.head === mark.commit && mark.before === change.mark.before && mark.after === change.mark.after;
}

export function openRecord(
  { number, title, createdAt }: Pick<Pull, 'number' | 'title' | 'createdAt'>,
  mark: Mark,
): PullRecord {
  const { kind, branch, commit, after, findings } = mark;
  return { number, title, kind, branch, commit, after, findings, createdAt, outcome: 'open' };
}
