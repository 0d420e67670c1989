// The night's changes: planned, grouped, verified and committed. No branch is moved here.
import { NO_SLOT, type ChangeKind, type LeftAlone, type Proposal, type WaitingChange } from '../model/change.ts';
import { groupBy, sum } from '../model/collections.ts';
import type { Finding } from '../model/finding.ts';
import { hashOf } from '../model/hash.ts';
import type { Analysis } from '../scanners/scan.ts';
import { nameOf } from '../workspace/paths.ts';
import type { Project } from '../workspace/project.ts';
import { kindOf } from './apply.ts';
import { areaOf, filesOf, findingsOf, fits, isTrivial, pack, toBatches, type Batch } from './batches.ts';
import { builder, type Build } from './build.ts';
import { commitOnto } from './commits.ts';
import { titleOf, whyOf } from './describe.ts';
import type { Editor } from './editing/editor.ts';
import { Refusal } from './editing/refusal.ts';
import { applyChanges, planChanges, type Change, type Hold } from './plan.ts';
import { sift, type Sifted } from './sift.ts';
import type { Step, Verdict } from './verify/step.ts';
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
}

export interface Proposals {
  /** They change different files, so any of them can be merged in any order. */
  proposals: Proposal[];
  waiting: WaitingChange[];
  /** Keys of the changes that failed a check. One lapses when a file that it would change does. */
  failed: Set<string>;
}

/** A batch that has passed its checks alone. */
interface Accepted extends Batch {
  passed: NonNullable<Sifted['passed']>;
}

/** What a night has decided so far. */
interface Night {
  project: Project;
  editor: Editor;
  build: Build;
  left: LeftAlone[];
  failed: Set<string>;
}

/** How many more batches than there are slots may be tried before the night gives up. */
const SPARE_TRIES = 5;

function failureKey({ tree, settings }: Project, { findings, files }: Change): string {
  const fingerprints = findings.map(({ fingerprint }) => fingerprint).sort();
  return hashOf(
    fingerprints,
    files.toSorted().map((file) => tree.files.get(file)?.hash),
    settings.verify,
  );
}

function holdFor(project: Project, { hold }: ProposalOptions): Hold {
  return (change) => {
    const { kind, findings, files, caveats } = change;
    if (!fits([change], project.settings.pullRequests))
      return 'It is too large for one pull request. Run "entropy fix".';
    if (caveats[0]) return `It needs a person's eye: ${caveats[0]} Run "entropy fix".`;
    return findings.map((finding) => hold?.({ kind, finding, files })).find(Boolean);
  };
}

function leave(night: Pick<Night, 'left'>, changes: readonly Change[], reason: string): void {
  if (changes.length > 0) night.left.push({ findings: findingsOf(changes), reason });
}

/** Sifts, and remembers what was to blame. */
async function tryChanges(night: Night, changes: readonly Change[], steps: readonly Step[]): Promise<Sifted> {
  const sifted = await sift(changes, night.build, steps, night.project.settings.refactors.maxFailures);
  for (const { change, reason, blamed } of sifted.rejected) {
    if (blamed) night.failed.add(failureKey(night.project, change));
    leave(night, [change], reason);
  }
  return sifted;
}

/** Whether the changes share no file with the other branches, and do the same whether or not those are merged. */
function independence({ editor }: Night, others: readonly Change[]): (changes: Change[]) => boolean {
  const [edited, reliedOn] = [filesOf(others), new Set(others.flatMap((change) => change.reliedOn))];
  const merged = applyChanges(editor, others);
  return (changes) => {
    const change = changes.at(-1)!;
    const [alone, after] = [editor, merged].map((state) =>
      state instanceof Refusal ? state : applyChanges(state, changes),
    );
    if (alone instanceof Refusal || after instanceof Refusal) return false;
    const files = alone!.changedFiles();
    const textIn = (state: Editor, file: string): string | false => state.has(file) && state.text(file);
    return (
      ![...files, ...change.files].some((file) => edited.has(file) || reliedOn.has(file)) &&
      !change.reliedOn.some((file) => edited.has(file)) &&
      files.every((file) => textIn(alone!, file) === textIn(after!, file))
    );
  };
}

/** A formatter may make a change larger than it was planned. Lockfiles are not read line by line. */
function isOversize({ project }: Night, { built }: Accepted['passed']): boolean {
  const reviewed = built.files.filter(
    ({ deleted, file }) => !deleted && !/lock|shrinkwrap/.test(nameOf(file).replace(/.*[jt]sx?$/, '')),
  );
  const { maxFiles, maxLines } = project.settings.pullRequests;
  return built.files.length > maxFiles || sum(reviewed.map(({ added, removed }) => added + removed)) > maxLines;
}

async function acceptAlone(night: Night, batch: Batch, steps: readonly Step[]): Promise<Accepted | undefined> {
  const { kept, passed } = await tryChanges(night, batch.changes, steps);
  if (!passed) return undefined;
  if (!isOversize(night, passed)) return { ...batch, changes: kept, passed };
  leave(night, kept.slice(-1), 'It does not fit in this pull request.');
  return acceptAlone(night, { ...batch, changes: kept.slice(0, -1) }, steps);
}

async function chooseBatches(
  night: Night,
  batches: Batch[],
  steps: readonly Step[],
  options: ProposalOptions,
): Promise<Accepted[]> {
  const accepted: Accepted[] = [];
  let [slots, tries] = [options.limit, options.limit + SPARE_TRIES];
  for (const batch of batches) {
    const isNew = !options.refresh?.includes(batch.branch);
    if (isNew && (slots <= 0 || tries <= 0)) {
      leave(night, batch.changes, NO_SLOT);
      continue;
    }
    const isFree = independence(
      night,
      accepted.flatMap(({ changes }) => changes),
    );
    const changes = pack(batch.changes, night.project.settings.pullRequests, isFree);
    const packed = isNew && isTrivial(changes) ? [] : changes;
    leave(
      night,
      batch.changes.filter((change) => !packed.includes(change)),
      'It waits for another pull request to be merged.',
    );
    const result = await acceptAlone(night, { ...batch, changes: packed }, steps);
    if (result) accepted.push(result);
    if (isNew && result) slots--;
    if (isNew && packed.length > 0) tries--;
  }
  return accepted;
}

/** Runs the tests once for all the branches. A branch that loses a change to them is checked alone again. */
async function testTogether(
  night: Night,
  batches: Accepted[],
  alone: Step[],
  together: Step,
): Promise<[Accepted[], Verdict[]]> {
  const { kept, rejected, passed } = await tryChanges(
    night,
    batches.flatMap(({ changes }) => changes),
    [together],
  );
  if (rejected.length === 0) return [batches, passed?.verdicts ?? []];
  const remaining: Accepted[] = [];
  for (const batch of batches) {
    const result = await acceptAlone(
      night,
      { ...batch, changes: batch.changes.filter((change) => kept.includes(change)) },
      alone,
    );
    if (result) remaining.push(result);
  }
  return testTogether(night, remaining, alone, together);
}

async function toProposal(analysis: Analysis, base: string, batch: Accepted, tests: Verdict[]): Promise<Proposal> {
  const { kind, area, branch, passed } = batch;
  const findings = findingsOf(batch.changes);
  const [title, why] = [titleOf(kind, area, findings), whyOf(kind)];
  const commit = await commitOnto(analysis.project.tree, base, passed.built.tree, `${title}\n\n${why}`);
  const own = passed.verdicts.flatMap(({ checks }) => checks.map(({ name }) => name));
  const shared = tests.map(({ checks }) => ({
    checks: checks.filter(({ name, outcome }) => !own.includes(name) || outcome !== 'passed'),
  }));
  const summary = summarise(analysis, [...passed.verdicts, ...shared]);
  return { branch, commit, base, kind, area, title, why, findings, files: passed.built.files, ...summary };
}

function toWaiting(project: Project, left: readonly LeftAlone[]): WaitingChange[] {
  const entries = left.flatMap(({ findings, reason }) =>
    findings.map((finding) => ({ finding, reason, kind: kindOf(findings), area: areaOf(project, finding.file) })),
  );
  return [...groupBy(entries, ({ kind, area, reason }) => `${kind} ${area} ${reason}`).values()].map((group) => {
    const { kind, area, reason } = group[0]!;
    const findings = group.map(({ finding }) => finding);
    return { kind, area, reason, findings, title: titleOf(kind, area, findings) };
  });
}

/** The batches worth trying tonight, open ones first. */
function lineUp(
  night: Pick<Night, 'project' | 'left' | 'failed'>,
  changes: Change[],
  options: ProposalOptions,
): Batch[] {
  const { project } = night;
  const hasFailed = (change: Change): boolean => options.failed?.has(failureKey(project, change)) ?? false;
  for (const change of changes.filter(hasFailed)) night.failed.add(failureKey(project, change));
  leave(night, changes.filter(hasFailed), 'It failed a check before, and is tried again once its files change.');
  const batches = toBatches(
    changes.filter((change) => !hasFailed(change)),
    project,
    project.settings.pullRequests,
    options.priority,
  );
  const isOpen = ({ branch }: Batch): boolean => options.refresh?.includes(branch) ?? false;
  const obstacleTo = (batch: Batch): string | undefined => {
    if (options.skip?.has(batch.branch)) return `A person has worked on ${batch.branch}.`;
    if (isOpen(batch)) return undefined;
    if (isTrivial(batch.changes)) return 'It is too small to be worth a review yet.';
    return options.limit > 0 ? undefined : NO_SLOT;
  };
  const ready = batches.filter((batch) => {
    const obstacle = obstacleTo(batch);
    if (obstacle) leave(night, batch.changes, obstacle);
    return !obstacle;
  });
  return ready.sort((a, b) => Number(isOpen(b)) - Number(isOpen(a)));
}

/** `analysis` is of a checkout of `base` that is still on disk. */
export async function proposeChanges(analysis: Analysis, options: ProposalOptions): Promise<Proposals> {
  const { project } = analysis;
  options.progress?.('Planning refactors');
  const { editor, changes, held } = await planChanges(analysis, holdFor(project, options));
  const state = { project, editor, left: held, failed: new Set<string>() };
  const batches = lineUp(state, changes, options);
  const verify = (): Promise<Proposal[]> =>
    withTrial(options.base, project.settings, options, async (trial) => {
      const base = { ...analysis, tree: options.base };
      const night = { ...state, build: builder(trial, base, editor) };
      const { alone, together } = await stepsFor(trial, base);
      const [accepted, verdicts] = await testTogether(
        night,
        await chooseBatches(night, batches, alone, options),
        alone,
        together,
      );
      const tests = verdicts.map(({ checks }) => ({
        checks: checks.map((check) => ({ ...check, together: accepted.length > 1 && check.outcome !== 'unavailable' })),
      }));
      return Promise.all(accepted.map((batch) => toProposal(analysis, options.base, batch, tests)));
    });
  const proposals = batches.length > 0 ? await verify() : [];
  return { proposals, waiting: toWaiting(project, state.left), failed: state.failed };
}
