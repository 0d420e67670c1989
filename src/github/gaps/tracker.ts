import { randomUUID } from 'node:crypto';
import { memoize } from '../../model/collections.ts';
import { UserError } from '../../model/errors.ts';
import { FORM_HEADINGS } from '../../model/gaps/form.ts';
import { GAP_LABEL, hasLabel, roundOf, type Ticket } from '../../model/gaps/ticket.ts';
import type { TicketUpdate, Tracker } from '../../model/gaps/tracker.ts';
import { addAccount, readAccounts, readHistories, saveHistories, type IssueHistory } from '../../store/gap-memory.ts';
import type { State } from '../../store/state-branch.ts';
import type { GitHub } from '../client.ts';
import { createComment } from '../comments.ts';
import {
  addAssignees,
  addLabels,
  createIssue,
  getIssue,
  listIssues,
  removeLabel,
  toIssue,
  updateIssue,
  type Issue,
} from '../issues.ts';
import { fetchHistory, gapMarker, stampOf, toTicket } from './history.ts';
import { listMergedSince } from './merged.ts';

/** GitHub gives an issue its form's label only if the repository has that label, so the newest ones are looked at too. */
async function listGapIssues(github: GitHub): Promise<Issue[]> {
  const labelled = await listIssues(github, { labels: GAP_LABEL });
  const newest = await github.api.issues.listForRepo({ ...github.at, state: 'open', per_page: 100 });
  const byForm = newest.data
    .map(toIssue)
    .filter(({ isPull, body }) => !isPull && body.includes(`### ${FORM_HEADINGS.symptom}`));
  return [...labelled, ...byForm];
}

/** Taking the label off is how a person says that an issue is no gap. */
function isGap({ labels, events }: Ticket): boolean {
  const removed = events.some((event) => event.type === 'unlabeled' && hasLabel([event.label], GAP_LABEL));
  return hasLabel(labels, GAP_LABEL) || !removed;
}

async function send(github: GitHub, { ticket, note, state, ...update }: TicketUpdate): Promise<void> {
  const number = Number(ticket.id);
  await addLabels(github, number, update.addLabels ?? []);
  for (const label of update.removeLabels ?? []) await removeLabel(github, number, label);
  await addAssignees(github, number, update.assign ?? []);
  if (note) {
    const data = { round: roundOf(ticket), records: note.records, nonce: randomUUID() };
    await createComment(github, number, gapMarker.write(data, note.text));
  }
  if (state && (state === 'open') !== (ticket.state === 'open')) {
    const change = state === 'open' ? ({ state } as const) : ({ state: 'closed', stateReason: state } as const);
    await updateIssue(github, number, change);
  }
}

/** Gaps as issues. An issue's history is asked for only when the listing shows that it changed. */
export async function gitHubTracker(github: GitHub, state: State): Promise<Tracker> {
  const { hasIssues, fullName } = await github.details();
  if (!hasIssues) throw new UserError(`${fullName} has issues switched off. Switch them on, or leave out --publish.`);
  const login = await github.login();
  const accounts = [...new Set([login, ...(await readAccounts(state))])];
  const histories = new Map((await readHistories(state)).map((history) => [history.stamp, history]));
  const issues = new Map((await listGapIssues(github)).map((issue) => [issue.number, issue]));
  const enlist = memoize<void, Promise<void>>(() => addAccount(state, login));

  const historyOf = async (issue: Issue): Promise<IssueHistory> => {
    const history = histories.get(stampOf(issue)) ?? (await fetchHistory(github, issue, accounts));
    histories.set(history.stamp, history);
    return history;
  };
  const inOrder = (): Issue[] => [...issues.values()].toSorted((a, b) => a.number - b.number);

  return {
    name: 'github',
    async list() {
      const tickets: Ticket[] = [];
      for (const issue of inOrder()) tickets.push(toTicket(issue, await historyOf(issue), accounts));
      return tickets.filter(isGap);
    },
    async create({ title, body, labels, records }) {
      const marked = gapMarker.write({ round: 0, records, nonce: randomUUID() }, body);
      const issue = await createIssue(github, { title, body: marked, labels });
      issues.set(issue.number, issue);
      return toTicket(issue, await historyOf(issue), accounts);
    },
    async update(updates) {
      for (const update of updates) {
        // First, because closing an issue may start a triage under another account, which has to believe our note.
        await enlist();
        await send(github, update);
        const issue = await getIssue(github, Number(update.ticket.id));
        if (issue) issues.set(issue.number, issue);
      }
    },
    mergedSince: (time) => listMergedSince(github, time),
    async remember() {
      if (issues.size === 0) return;
      await enlist();
      await saveHistories(
        state,
        inOrder().flatMap((issue) => histories.get(stampOf(issue)) ?? []),
      );
    },
  };
}
