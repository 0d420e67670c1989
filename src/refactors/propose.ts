// The night's changes: planned, grouped, verified and committed. No branch is moved here.
import {
  NO_SLOT,
  type ChangeKind,
  type Check,
  type LeftAlone,
  type Proposal,
  type WaitingChange,
} from '../model/change.ts';
import { groupBy } from '../model/collections.ts';
import type { Finding } from '../model/finding.ts';
import type { Analysis } from '../scanners/scan.ts';
import type { Project } from '../workspace/project.ts';
import { kindOf } from './apply.ts';
import { areaOf, findingsOf, fits, isTrivial, toBatches, type Batch } from './branches/batches.ts';
import { chooseBatches, putOff, testTogether, type Accepted } from './branches/choose.ts';
import { titleOf, whyOf } from './branches/describe.ts';
import { rememberFailures, RETRY_DAYS } from './branches/failures.ts';
import { builder } from './build.ts';
import { commitOnto } from './commits.ts';
import { planChanges, type Change, type Hold } from './plan.ts';
import { stepsFor, summarise } from './verify/steps.ts';
import { withTrial, type TrialOptions } from './verify/trial.ts';

export interface ProposalOptions extends TrialOptions {
  /** The commit that was analysed. */
  base: string;
  /** The most branches to make, besides those in `refresh`. */
  limit: number;
  /** Branches with an open pull request. They are made first. */
  refresh?: readonly string[];
  /** Branches not to make, since a person's work is on them. */
  skip?: ReadonlySet<string>;
  /** Gives a reason to leave a finding alone. `files` are all that its fix would change. */
  hold?(fix: { kind: ChangeKind; finding: Finding; files: readonly string[] }): string | undefined;
  /** Lowest first. */
  priority?(finding: Finding): number;
  /** What `failed` was last time. */
  failed?: ReadonlySet<string>;
  /** The time, in milliseconds. */
  now?: number;
}

export interface Proposals {
  /** They change different files, so any of them can be merged in any order. */
  proposals: Proposal[];
  waiting: WaitingChange[];
  /** The changes that failed a check, to be passed back next time. */
  failed: Set<string>;
}

function holdFor({ settings }: Project, { hold }: ProposalOptions): Hold {
  return (change) => {
    const { kind, findings, files, caveats } = change;
    const held = findings.map((finding) => hold?.({ kind, finding, files })).find(Boolean);
    if (held) return held;
    if (!fits([change], settings.pullRequests)) return 'It is too large for one pull request. Run "entropy fix".';
    return caveats[0] && `It needs a person's eye: ${caveats[0]} Run "entropy fix".`;
  };
}

/** The batches worth trying tonight, open ones first. */
function lineUp(project: Project, changes: Change[], left: LeftAlone[], options: ProposalOptions): Batch[] {
  const isOpen = ({ branch }: Batch): boolean => options.refresh?.includes(branch) ?? false;
  const obstacleTo = (batch: Batch): string | undefined => {
    if (options.skip?.has(batch.branch)) return `A person has worked on ${batch.branch}.`;
    if (isOpen(batch)) return undefined;
    if (isTrivial(batch.changes)) return 'It is too small to be worth a review yet.';
    return options.limit > 0 ? undefined : NO_SLOT;
  };
  const ready: Batch[] = [];
  for (const batch of toBatches(changes, project, project.settings.pullRequests, options.priority)) {
    const obstacle = obstacleTo(batch);
    if (obstacle) putOff(left, batch.changes, obstacle);
    else ready.push(batch);
  }
  return ready.sort((a, b) => Number(isOpen(b)) - Number(isOpen(a)));
}

async function toProposal(analysis: Analysis, base: string, batch: Accepted, tests: Check[]): Promise<Proposal> {
  const { kind, area, branch, built, verdicts } = batch;
  const findings = findingsOf(batch.changes);
  const [title, why] = [titleOf(kind, area, findings), whyOf(kind)];
  const commit = await commitOnto(analysis.project.tree, base, built.tree, `${title}\n\n${why}`);
  const own = verdicts.flatMap(({ checks }) => checks);
  const isNews = (test: Check): boolean =>
    !own.some(({ name, outcome }) => name === test.name && outcome === test.outcome);
  const summary = summarise(analysis, [...verdicts, { checks: tests.filter(isNews) }]);
  return { branch, commit, base, kind, area, title, why, findings, files: built.files, ...summary };
}

function toWaiting(project: Project, left: readonly LeftAlone[]): WaitingChange[] {
  const entries = left.flatMap(({ findings, reason, failed }) =>
    findings.map((finding) => ({
      finding,
      reason,
      failed,
      kind: kindOf(findings),
      area: areaOf(project, finding.file),
    })),
  );
  return [...groupBy(entries, ({ kind, area, reason }) => `${kind} ${area} ${reason}`).values()].map((group) => {
    const { kind, area, reason, failed } = group[0]!;
    const findings = group.map(({ finding }) => finding);
    return { kind, area, reason, failed, findings, title: titleOf(kind, area, findings) };
  });
}

/** `analysis` is of a checkout of `base` that is still on disk. */
export async function proposeChanges(analysis: Analysis, options: ProposalOptions): Promise<Proposals> {
  const { project } = analysis;
  const { failed = [], now = Date.now(), refresh = [], limit } = options;
  options.progress?.('Planning refactors');
  const failures = rememberFailures(project, failed, now);
  const { editor, changes, held: left } = await planChanges(analysis, holdFor(project, options));
  const fresh = changes.filter((change) => !failures.has(change));
  const old = changes.filter((change) => !fresh.includes(change));
  putOff(left, old, `It failed a check, and is tried again when its files change or after ${RETRY_DAYS} days.`, true);
  const batches = lineUp(project, fresh, left, options);
  const verify = (): Promise<Proposal[]> =>
    withTrial(options.base, project.settings, options, async (trial) => {
      const base = { ...analysis, tree: options.base };
      const night = { editor, left, failures, build: builder(trial, base, editor), steps: await stepsFor(trial, base) };
      const { accepted, tests } = await testTogether(night, await chooseBatches(night, batches, refresh, limit));
      const shared = tests
        .flatMap(({ checks }) => checks)
        .map((check) => ({ ...check, together: accepted.length > 1 && check.outcome !== 'unavailable' }));
      return Promise.all(accepted.map((batch) => toProposal(analysis, options.base, batch, shared)));
    });
  const proposals = batches.length > 0 ? await verify() : [];
  return { proposals, waiting: toWaiting(project, left), failed: failures.entries };
}
