import { getIssue, listIssuesAndPulls, type Issue } from '../../github/issues.ts';
import { listOpenPulls, type Pull } from '../../github/pulls.ts';
import { compareText } from '../../model/collections.ts';
import { applyTicks, type PullRecord } from '../../model/pull-records.ts';
import { tickedBoxes } from '../../reports/night/dashboard.ts';
import { readPullLedger, withRecords } from '../../store/pull-records.ts';
import { isShallow } from '../../workspace/history.ts';
import { BRANCH_PREFIX, isAncestor, isOwnCommit, listOwnBranches } from '../../workspace/own-branches.ts';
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
  /** The branches among those that hold a person's work, or someone else's pull request. */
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
async function readClosed({ github }: PullDesk, known: PullRecord[], open: Pull[]): Promise<PullRecord[]> {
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

/** Reads, and changes nothing on GitHub. */
export async function observePulls(desk: PullDesk): Promise<Observed> {
  const { repository, github, state, baseBranch } = desk;
  const [login, ledger, open] = await Promise.all([github.login(), readPullLedger(state), listOpenPulls(github)]);
  await github.remote(repository).fetch([`refs/heads/${BRANCH_PREFIX}*:${trackingRef(BRANCH_PREFIX)}*`]);
  const tips = await listOwnBranches(repository, trackingRef(''));
  const dashboard = await findDashboard(desk, ledger.dashboard);

  const marked = open.map((pull) => ({ pull, mark: pull.fromFork ? undefined : pullMarker.read(pull, login) }));
  const ours = marked.flatMap(({ pull, mark }) => (mark ? [{ pull, mark }] : []));
  const others = marked.filter(({ mark }) => !mark).map(({ pull }) => pull);
  const newer = [
    ...(await readClosed(desk, ledger.pulls, open)),
    ...ours.map(({ pull, mark }) => openRecord(pull, mark)),
  ];
  const records = applyTicks(withRecords(ledger.pulls, newer), tickedBoxes(dashboard?.body ?? ''));

  const blocked = new Set(others.filter((pull) => !pull.fromFork && tips.has(pull.branch)).map(({ branch }) => branch));
  for (const [branch, tip] of tips) if (!(await holdsOnlyOurs(desk, tip, records))) blocked.add(branch);
  const own = ours.map(({ pull, mark }) => ({
    // GitHub's API can lag behind its git server.
    pull: { ...pull, head: tips.get(pull.branch) ?? pull.head },
    mark,
    takenOver: blocked.has(pull.branch) || pull.baseBranch !== baseBranch || mark.withdrawn === true,
  }));
  for (const { pull } of own.filter(({ takenOver }) => takenOver)) blocked.add(pull.branch);

  const recorded = new Set(ledger.pulls.map(({ number }) => number));
  const unfinished = new Set(ours.map(({ pull }) => pull.number).filter((number) => !recorded.has(number)));
  return { own, others, records, unfinished, tips, blocked, dashboard };
}
