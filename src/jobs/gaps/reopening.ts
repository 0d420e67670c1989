import type { Gap } from '../../model/gaps/gap.ts';
import { recordsOf, roundOf, type RecordOf } from '../../model/gaps/ticket.ts';
import { escapeMarkdown } from '../../reports/markdown-text.ts';
import type { PlannedUpdate } from './desk.ts';

type Why = RecordOf<'reopening'>['why'];

/** `reason` is plain text. */
export function planReopening(gap: Gap, why: Why, reason: string): PlannedUpdate {
  return {
    ticket: gap.ticket,
    did: [`reopened. ${reason}`],
    note: { text: `Reopened. ${escapeMarkdown(reason)}`, records: [{ type: 'reopening', why }] },
    state: 'open',
  };
}

/** A person who closes it a second time has the last word. */
export function wasReopenedFor({ ticket }: Gap, why: Why): boolean {
  return recordsOf(ticket, 'reopening').some((record) => record.why === why);
}

/** Finishes the change of state of a run that was killed after its comment. */
export function planUnfinished({ ticket, state, proved }: Gap): PlannedUpdate | undefined {
  const round = roundOf(ticket);
  if (state === 'closed') {
    return recordsOf(ticket, 'reopening', round).length > 0 ? { ticket, did: ['reopened'], state: 'open' } : undefined;
  }
  if (proved) return { ticket, did: ['closed'], state: 'completed' };
  return recordsOf(ticket, 'silenced', round).length > 0
    ? { ticket, did: ['closed'], state: 'not_planned' }
    : undefined;
}
