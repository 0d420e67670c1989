import type { CloseReason, GapRecord, Ticket } from './ticket.ts';

export interface NewTicket {
  title: string;
  /** Markdown that is safe to post. */
  body: string;
  labels: string[];
  records: GapRecord[];
}

/** One change to one ticket. Trackers apply its parts in this order, so a run killed between two can be finished. */
export interface TicketUpdate {
  ticket: Ticket;
  addLabels?: string[];
  removeLabels?: string[];
  assign?: string[];
  /** `text` is Markdown that is safe to post. */
  note?: { text: string; records: GapRecord[] };
  state?: 'open' | CloseReason;
}

/** A commit, or a merged pull request, whose text may say that it closes gaps. */
export interface MergedChange {
  commit: string;
  /** When it landed. */
  at: string;
  /** The message, or the title and body. */
  text: string;
  /** For a pull request: the subjects of its commits, oldest first. */
  subjects?(): Promise<string[]>;
}

/** Where gaps live: GitHub issues, or the state branch. All decisions are made outside it. */
export interface Tracker {
  name: 'github' | 'local';
  /** Every gap, open or closed, oldest first, with the changes made through this tracker. */
  list(): Promise<Ticket[]>;
  create(ticket: NewTicket): Promise<Ticket>;
  update(updates: readonly TicketUpdate[]): Promise<void>;
  /** The pull requests merged since a time, and perhaps some earlier ones. */
  mergedSince(time: string): Promise<MergedChange[]>;
  /** Saves what the next run then need not ask for again. */
  remember(): Promise<void>;
}

/** How text refers to a gap: `#12` for an issue, and `G-3fa9c1` as it is. */
export function referTo(id: string): string {
  return /^\d+$/.test(id) ? `#${id}` : id;
}
