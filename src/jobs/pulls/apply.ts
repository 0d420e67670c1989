import { commentOnce } from '../../github/comments.ts';
import { addLabels, updateIssue } from '../../github/issues.ts';
import { defineMarker, withoutMarker } from '../../github/markers.ts';
import { createPull, getPull, requestReviews, setDraft, type Pull } from '../../github/pulls.ts';
import type { PullReport } from '../../model/night.ts';
import type { PullRecord } from '../../model/pull-records.ts';
import { renderPullRequest } from '../../reports/night/pull-request.ts';
import { savePullLedger, withRecords } from '../../store/pull-records.ts';
import { readCodeowners } from '../../workspace/codeowners.ts';
import { commitTree } from '../../workspace/tree.ts';
import { mergeIfReady } from './auto-merge.ts';
import { openRecord, pullMarker, type Change, type Mark, type OwnPull, type PullDesk } from './desk.ts';
import { closedRecord, type Observed } from './observe.ts';
import type { Step } from './plan.ts';

interface Outcome {
  action: PullReport['action'];
  pull: Pull;
  record: PullRecord;
}

const outdatedMarker = defineMarker('outdated', {});

const outcomeOf = (action: PullReport['action'], pull: Pull, mark: Mark): Outcome => ({
  action,
  pull,
  record: openRecord(pull, mark),
});

const kept = ({ pull, mark, takenOver }: OwnPull): Outcome => outcomeOf(takenOver ? 'taken-over' : 'kept', pull, mark);

const bodyOf = ({ proposal, mark }: Change): string => pullMarker.write(mark, renderPullRequest(proposal, mark));

/** Both requests are safe to repeat, which the next run does if this one is killed before it records them. */
async function announce({ repository, github, settings, base }: PullDesk, pull: Pull, mark: Mark): Promise<void> {
  const missing = settings.labels.filter((label) => !pull.labels.includes(label));
  await addLabels(github, pull.number, missing);
  // As on GitHub itself, a draft asks nobody.
  if (!settings.requestReviews || pull.draft) return;
  const ownersOf = await readCodeowners(await commitTree(repository, base));
  await requestReviews(github, pull, [...new Set(mark.files.flatMap(ownersOf))]);
}

async function open(desk: PullDesk, change: Change, tip: string | undefined): Promise<Outcome | undefined> {
  const { repository, github, baseBranch } = desk;
  const { proposal, mark } = change;
  if (tip !== mark.commit && !(await github.remote(repository).push(mark.branch, mark.commit, tip))) return undefined;
  const { branch, title, verified } = proposal;
  const pull = await createPull(github, { branch, baseBranch, title, body: bodyOf(change), draft: !verified });
  await announce(desk, pull, mark);
  return outcomeOf('opened', pull, mark);
}

/** The marker is written last, so a refresh that is cut short is found and finished. */
async function refresh(desk: PullDesk, own: OwnPull, change: Change): Promise<Outcome | undefined> {
  const { repository, github } = desk;
  const { proposal, mark } = change;
  const { head, number } = own.pull;
  if (head !== mark.commit && !(await github.remote(repository).push(mark.branch, mark.commit, head))) return undefined;
  const pull = { ...own.pull, head: mark.commit, title: proposal.title };
  if (mark.verified !== own.mark.verified) {
    await setDraft(github, pull, !mark.verified);
    if (mark.verified) await announce(desk, { ...pull, draft: false }, mark);
  }
  await updateIssue(github, number, { title: proposal.title, body: bodyOf(change) });
  return outcomeOf('refreshed', pull, mark);
}

async function withdraw({ github }: PullDesk, { pull, mark }: OwnPull, reason: string): Promise<Outcome> {
  const notice = `> [!NOTE]\n> entropy closed this because ${reason}. It does not count as a refusal.`;
  const body = pullMarker.write({ ...mark, withdrawn: true }, `${notice}\n\n${withoutMarker(pull.body)}`);
  const { closedAt } = await updateIssue(github, pull.number, { state: 'closed', body });
  return { action: 'withdrawn', pull, record: closedRecord(openRecord(pull, mark), 'withdrawn', closedAt) };
}

async function warn({ github }: PullDesk, own: OwnPull): Promise<Outcome> {
  const text =
    'Some of what this fixes is no longer a finding on the base branch, so code that it removes may now be in use. ' +
    'Check that before you merge. entropy leaves it open because a person has worked on it.';
  await commentOnce(github, own.pull.number, outdatedMarker.write({}, text));
  return kept(own);
}

async function merge(desk: PullDesk, own: OwnPull): Promise<Outcome> {
  if (!(await mergeIfReady(desk, own))) return kept(own);
  const record = closedRecord(openRecord(own.pull, own.mark), 'merged', desk.now.toISOString());
  return { action: 'merged', pull: own.pull, record };
}

/** Gives nothing when a person got there first. */
async function applyStep(desk: PullDesk, observed: Observed, step: Step): Promise<Outcome | undefined> {
  if (step.action === 'open') return open(desk, step.change, observed.tips.get(step.change.mark.branch));
  const { own } = step;
  if (step.action !== 'withdraw' && observed.unfinished.has(own.pull.number)) await announce(desk, own.pull, own.mark);
  if (step.action === 'keep') return kept(own);
  if (step.action === 'warn') return warn(desk, own);
  if (step.action === 'merge') return merge(desk, own);
  // Verifying takes a while, and a person may have answered or pushed meanwhile.
  const latest = await getPull(desk.github, own.pull.number);
  if (latest?.state !== 'open' || latest.head !== own.pull.head) return undefined;
  return step.action === 'refresh' ? refresh(desk, own, step.change) : withdraw(desk, own, step.reason);
}

/** Deletes the branches of closed pull requests, unless they moved on or another pull request uses them. */
async function pruneBranches(
  { repository, github }: PullDesk,
  observed: Observed,
  records: PullRecord[],
): Promise<void> {
  const inUse = new Set(records.filter(({ outcome }) => outcome === 'open').map(({ branch }) => branch));
  for (const [branch, tip] of observed.tips) {
    const spent = records.some((record) => record.branch === branch && record.commit === tip);
    if (spent && !inUse.has(branch) && !observed.blocked.has(branch)) {
      await github.remote(repository).push(branch, undefined, tip);
    }
  }
}

/** Carries a plan out, one write at a time, and records the result. */
export async function applyPlan(
  desk: PullDesk,
  observed: Observed,
  steps: readonly Step[],
): Promise<{ pulls: PullReport[]; records: PullRecord[]; interrupted: boolean }> {
  const outcomes: Outcome[] = [];
  let interrupted = false;
  for (const step of steps) {
    const outcome = await applyStep(desk, observed, step);
    interrupted ||= !outcome;
    if (outcome) outcomes.push(outcome);
    else if ('own' in step) outcomes.push(kept(step.own));
  }
  const records = withRecords(
    observed.records,
    outcomes.map(({ record }) => record),
  );
  await savePullLedger(desk.state, { pulls: records });
  await pruneBranches(desk, observed, records);
  const pulls = outcomes.map(({ action, pull: { number, url, title, branch } }) => ({
    number,
    url,
    title,
    branch,
    action,
  }));
  return { pulls, records, interrupted };
}
