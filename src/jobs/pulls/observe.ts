import { getIssue, listIssuesAndPulls, type Issue } from '../../github/issues.ts';
import { listOpenPulls, type Pull } from '../../github/pulls.ts';
import { compareText } from '../../model/collections.ts';
import { applyTicks, type PullRecord } from '../../model/pull-records.ts';
import { tickedBoxes } from '../../reports/night/dashboard.ts';
import { readPullLedger, withRecords } from '../../store/pull-records.ts';
import { isAncestor } from '../../workspace/git.ts';
import { isShallow } from '../../workspace/history.ts';
import { BRANCH_PREFIX, isOwnCommit, listOwnBranches } from '../../workspace/own-branches.ts';
import { trackingRef } from '../../workspace/remote.ts';
import { findDashboard } from './dashboard.ts';
import { openRecord, pullMarker, type Mark, type OwnPull, type PullDesk } from './desk.ts';

/** GitHub, as far as it bears on our pull requests. */
export interface Observed {
  own: OwnPull[];
  /** Everyone else's open pull requests. */
  others: Pull[];
  /** All of ours so far, with the dashboard's ticks applied. */
  records: PullRecord[];
  /** Open pull requests that a run was killed before it had labelled and recorded. */
  unfinished: Set<number>;
  /** The commit of each `entropy/` branch on origin. */
  tips: Map<string, string>;
  /** The branches among those that hold a person's work, or that someone else's pull request comes from or goes to. */
  blocked: Set<string>;
  dashboard: Issue | undefined;
}

/** Only the findings of a refusal are needed later. */
export function closedRecord(record: PullRecord, outcome: PullRecord['outcome'], closedAt?: string): PullRecord {
  return { ...record, outcome, closedAt, findings: outcome === 'declined' ? record.findings : [] };
}

function recordOfClosed(issue: Issue, mark: Mark | undefined, known: PullRecord | undefined): PullRecord | undefined {
  if (!issue.mergedAt && known?.closedAt === issue.closedAt) return known;
  const record = mark ? openRecord(issue, mark) : known;
  const unmerged = mark?.withdrawn ? 'withdrawn' : 'declined';
  return record && closedRecord(record, issue.mergedAt ? 'merged' : unmerged, issue.closedAt);
}

/** What became of the pull requests that are no longer open. */
async function readClosed(
  { github }: PullDesk,
  known: PullRecord[],
  open: { number: number }[],
): Promise<PullRecord[]> {
  const login = await github.login();
  const records = new Map(known.map((record) => [record.number, record]));
  // One that was never recorded is newer than all that were.
  const since = known
    .map(({ createdAt }) => createdAt)
    .sort(compareText)
    .at(-1);
  const closed = await listIssuesAndPulls(github, { creator: login, state: 'closed', since });
  const seen = new Set([...open, ...closed].map(({ number }) => number));
  const vanished: PullRecord[] = [];
  for (const record of known.filter(({ number, outcome }) => outcome === 'open' && !seen.has(number))) {
    const issue = await getIssue(github, record.number);
    if (!issue) vanished.push(closedRecord(record, 'withdrawn'));
    else if (issue.state === 'closed') closed.push(issue);
  }
  const answered = closed
    .filter(({ isPull }) => isPull)
    .flatMap((issue) => recordOfClosed(issue, pullMarker.read(issue, login), records.get(issue.number)) ?? []);
  return [...vanished, ...answered];
}

/** Whether a branch is a commit that we recorded, or else one that a killed run pushed: ours, straight on the base. */
async function holdsOnlyOurs({ repository, base }: PullDesk, tip: string, records: PullRecord[]): Promise<boolean> {
  if (records.some(({ commit }) => commit === tip)) return true;
  if (!(await isOwnCommit(repository, tip))) return false;
  if (!(await isShallow(repository.root))) return isAncestor(repository, `${tip}^`, base);
  // A shallow clone cannot show what the base holds, but it shows a branch that grew from one of ours.
  const open = records.filter(({ outcome }) => outcome === 'open');
  return !(await Promise.all(open.map(({ commit }) => isAncestor(repository, commit, tip)))).includes(true);
}

/** The `entropy/` branches that we must neither move nor delete. */
async function findBlocked(
  desk: PullDesk,
  { tips, others, records }: Pick<Observed, 'tips' | 'others' | 'records'>,
): Promise<Set<string>> {
  const used = new Set(others.flatMap((pull) => (pull.fromFork ? [pull.baseBranch] : [pull.baseBranch, pull.branch])));
  const blocked = new Set<string>();
  for (const [branch, tip] of tips) {
    if (used.has(branch) || !(await holdsOnlyOurs(desk, tip, records))) blocked.add(branch);
  }
  return blocked;
}

async function readOpen({ github }: PullDesk): Promise<{ ours: Omit<OwnPull, 'takenOver'>[]; others: Pull[] }> {
  const [login, open] = await Promise.all([github.login(), listOpenPulls(github)]);
  const marked = open.map((pull) => ({ pull, mark: pull.fromFork ? undefined : pullMarker.read(pull, login) }));
  return {
    ours: marked.flatMap(({ pull, mark }) => (mark ? [{ pull, mark }] : [])),
    others: marked.filter(({ mark }) => !mark).map(({ pull }) => pull),
  };
}

/** Reads, and changes nothing on GitHub. */
export async function observePulls(desk: PullDesk): Promise<Observed> {
  const { repository, github, state, baseBranch } = desk;
  const ledger = await readPullLedger(state);
  const { ours, others } = await readOpen(desk);
  const open = ours.map(({ pull, mark }) => openRecord(pull, mark));
  const closed = await readClosed(desk, ledger.pulls, [...open, ...others]);
  const dashboard = await findDashboard(desk, ledger.dashboard);
  const records = applyTicks(withRecords(ledger.pulls, [...closed, ...open]), tickedBoxes(dashboard?.body ?? ''));

  await github.remote(repository).fetch([`refs/heads/${BRANCH_PREFIX}*:${trackingRef(BRANCH_PREFIX)}*`]);
  const tips = await listOwnBranches(repository, trackingRef(''));
  const blocked = await findBlocked(desk, { tips, others, records });
  for (const { pull, mark } of ours) if (pull.baseBranch !== baseBranch || mark.withdrawn) blocked.add(pull.branch);
  const own = ours.map(({ pull, mark }) => ({
    // GitHub's API can lag behind its git server.
    pull: { ...pull, head: tips.get(pull.branch) ?? pull.head },
    mark,
    takenOver: blocked.has(pull.branch),
  }));

  const recorded = new Set(ledger.pulls.map(({ number }) => number));
  const unfinished = new Set(open.map(({ number }) => number).filter((number) => !recorded.has(number)));
  return { own, others, records, unfinished, tips, blocked, dashboard };
}
