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

/** What was merged to fix a gap: everything from `base` to `commit`. */
export interface MergedFix {
  commit: string;
  /** Default: the commit's first parent. */
  base?: string;
  at: string;
}

/** Where gaps live: GitHub issues, or the state branch. All decisions are made outside it. */
export interface Tracker {
  /** Every gap, open or closed, with the changes made through this tracker. */
  list(): Promise<Ticket[]>;
  create(ticket: NewTicket): Promise<Ticket>;
  update(updates: readonly TicketUpdate[]): Promise<void>;
  /** The merged changes that say they close these tickets, by ticket id. */
  findFixes(tickets: readonly Ticket[]): Promise<Map<string, MergedFix>>;
  /** How text refers to a ticket: `#12` or `G-3fa9c1`. */
  refer(id: string): string;
  /** Names this tracker's place in the history, since each files its own gaps. */
  name: 'github' | 'local';
}
