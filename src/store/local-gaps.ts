import { z } from 'zod';
import { compareText } from '../model/collections.ts';
import { hasLabel, roundOf, ticketSchema, type Ticket, type TicketEvent } from '../model/gaps/ticket.ts';
import type { TicketUpdate, Tracker } from '../model/gaps/tracker.ts';
import { hashOf } from '../model/hash.ts';
import type { State, StateFiles } from './state-branch.ts';
import { readFolder } from './state-files.ts';

const FOLDER = 'gaps/local';

const storedSchema = ticketSchema.extend({ version: z.literal(1) });

const fileOf = (id: string): string => `${FOLDER}/${id}.json`;

const textOf = (ticket: Ticket): string => `${JSON.stringify({ version: 1, ...ticket }, null, 2)}\n`;

export async function readLocalTickets(files: StateFiles): Promise<Ticket[]> {
  const tickets = await readFolder(files, FOLDER, storedSchema);
  return tickets.toSorted((a, b) => compareText(a.createdAt, b.createdAt));
}

/** Changes a ticket as GitHub would, recording the same events. */
export function withUpdate(ticket: Ticket, update: Omit<TicketUpdate, 'ticket'>, at: string): Ticket {
  const added = (update.addLabels ?? []).filter((label) => !hasLabel(ticket.labels, label));
  const removed = (update.removeLabels ?? []).filter((label) => ticket.labels.includes(label));
  const assigned = (update.assign ?? []).filter((login) => !ticket.assignees.includes(login));
  const events: TicketEvent[] = [
    ...added.map((label) => ({ type: 'labeled' as const, at, label, ours: true })),
    ...removed.map((label) => ({ type: 'unlabeled' as const, at, label, ours: true })),
    ...assigned.map(() => ({ type: 'assigned' as const, at })),
  ];
  let { state } = ticket;
  if (update.state && (update.state === 'open') !== (state === 'open')) {
    events.push(update.state === 'open' ? { type: 'reopened', at } : { type: 'closed', at, reason: update.state });
    state = update.state === 'open' ? 'open' : 'closed';
  }
  return {
    ...ticket,
    state,
    labels: [...ticket.labels.filter((label) => !removed.includes(label)), ...added],
    assignees: [...ticket.assignees, ...assigned],
    events: [...ticket.events, ...events],
    notes: update.note ? [...ticket.notes, { round: roundOf(ticket), ...update.note }] : ticket.notes,
  };
}

/** Gaps as files on the state branch. Ids are hashes, so gaps opened on two machines never share one. */
export function localTracker(state: State, now: Date): Tracker {
  const at = now.toISOString();
  return {
    name: 'local',
    list: () => readLocalTickets(state),
    async create({ title, body, labels, records }) {
      let ticket!: Ticket;
      await state.update('Open a gap', async (files) => {
        const taken = new Set(await files.list(FOLDER));
        let id = `G-${hashOf(title, at).slice(0, 6)}`;
        while (taken.has(fileOf(id))) id = `G-${hashOf(id).slice(0, 6)}`;
        const empty = { labels: [], assignees: [], events: [], notes: [{ round: 0, records }] };
        ticket = withUpdate({ id, title, body, createdAt: at, state: 'open', ...empty }, { addLabels: labels }, at);
        return { [fileOf(id)]: textOf(ticket) };
      });
      return ticket;
    },
    async update(updates) {
      if (updates.length === 0) return;
      await state.update('Update gaps', async (files) => {
        const tickets = new Map((await readLocalTickets(files)).map((ticket) => [ticket.id, ticket]));
        const changed = updates.map((update) => withUpdate(tickets.get(update.ticket.id)!, update, at));
        return Object.fromEntries(changed.map((ticket) => [fileOf(ticket.id), textOf(ticket)]));
      });
    },
    mergedSince: async () => [],
    remember: () => state.sync(),
  };
}
