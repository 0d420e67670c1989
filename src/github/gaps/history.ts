import { z } from 'zod';
import { closeReason, GAP_LABEL, hasLabel, recordsSchema } from '../../model/gaps/ticket.ts';
import type { CloseReason, Ticket, TicketEvent } from '../../model/gaps/ticket.ts';
import { hashOf } from '../../model/hash.ts';
import type { IssueHistory } from '../../store/gap-memory.ts';
import type { GitHub } from '../client.ts';
import { listComments } from '../comments.ts';
import { listIssueEvents, type Issue, type IssueEvent } from '../issues.ts';
import { defineMarker, isBy, type Post } from '../markers.ts';

/** `nonce` sets one post apart from all others, so that it can be found after a lost reply. */
export const gapMarker = defineMarker('gap', { ...recordsSchema.shape, nonce: z.string() });

const isoOf = (time: string): string => new Date(time).toISOString();

const reasonOf = (typed: string | undefined): CloseReason => closeReason.safeParse(typed).data ?? 'completed';

/** Changes whenever the history does. The time alone would miss a second change within the same second. */
export function stampOf({ number, updatedAt, comments, state, stateReason, labels, assignees }: Issue): string {
  return hashOf(number, updatedAt, comments, state, stateReason, labels, assignees);
}

function notesIn(post: Post, accounts: readonly string[]): Ticket['notes'] {
  const found = accounts.map((login) => gapMarker.read(post, login)).find(Boolean);
  return found ? [{ round: found.round, records: found.records }] : [];
}

function toEvents(
  { event: type, actor, at, label, stateReason }: IssueEvent,
  accounts: readonly string[],
): TicketEvent[] {
  if ((type === 'labeled' || type === 'unlabeled') && label !== undefined) {
    return [{ type, at: isoOf(at), label, ours: accounts.some((login) => isBy({ author: actor }, login)) }];
  }
  if (type === 'closed') return [{ type, at: isoOf(at), reason: reasonOf(stateReason) }];
  return type === 'assigned' || type === 'unassigned' || type === 'reopened' ? [{ type, at: isoOf(at) }] : [];
}

/** Nothing has happened to it since it was filed as a gap, so there is nothing to ask for. */
function isUntouched(issue: Issue): boolean {
  const asFiled = issue.updatedAt === issue.createdAt && issue.state === 'open' && !issue.stateReason;
  return asFiled && issue.comments === 0 && hasLabel(issue.labels, GAP_LABEL);
}

export async function fetchHistory(github: GitHub, issue: Issue, accounts: readonly string[]): Promise<IssueHistory> {
  const events = isUntouched(issue) ? [] : await listIssueEvents(github, issue.number);
  const comments = issue.comments === 0 ? [] : await listComments(github, issue.number);
  return {
    version: 1,
    stamp: stampOf(issue),
    events: events.flatMap((event) => toEvents(event, accounts)),
    notes: comments.flatMap((comment) => notesIn(comment, accounts)),
  };
}

/** The issue itself has the last word on how it was closed: an event may lack the reason, and an imported issue the event. */
function withClosing(issue: Issue, events: TicketEvent[]): TicketEvent[] {
  if (issue.state === 'open') return events;
  const last = events.findLast(({ type }) => type === 'closed' || type === 'reopened');
  const at = isoOf(issue.closedAt ?? issue.updatedAt);
  const earlier = events.filter((event) => event !== last || event.type === 'reopened');
  return [...earlier, { type: 'closed', at, reason: reasonOf(issue.stateReason) }];
}

export function toTicket(issue: Issue, history: IssueHistory, accounts: readonly string[]): Ticket {
  const { url, title, body, state, labels, assignees } = issue;
  return {
    id: String(issue.number),
    url,
    title,
    body,
    createdAt: isoOf(issue.createdAt),
    state,
    labels,
    assignees,
    events: withClosing(issue, history.events),
    notes: [...notesIn(issue, accounts), ...history.notes],
  };
}
