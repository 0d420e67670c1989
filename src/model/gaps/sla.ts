import { readClock, type Clock, type ClockInput, type Interval } from './clock.ts';
import type { GapSeverity } from './severity.ts';
import { labelHistory, recordsOf, type Ticket, type TicketEvent } from './ticket.ts';

export const CLOCKS = ['fix', 'case'] as const;

export type ClockName = (typeof CLOCKS)[number];

export interface SlaPolicy {
  /** Days allowed. */
  sla: Record<GapSeverity, Record<ClockName, number>>;
  atRisk: number;
}

interface Finish {
  at: number;
  state: 'done' | 'dropped';
}

/** A gap's life from one opening to the next. */
interface Round {
  start: number;
  closed?: TicketEvent & { type: 'closed' };
}

export function isPauseLabel(label: string): boolean {
  return /^sla[\s:/_-]*paused?$/i.test(label);
}

function pausesOf(ticket: Ticket): Interval[] {
  const events = labelHistory(ticket).filter(({ label }) => isPauseLabel(label));
  return events.flatMap(({ type, at, label }, index): Interval[] => {
    if (type !== 'labeled') return [];
    const lifted = events.slice(index).find((later) => later.type === 'unlabeled' && later.label === label);
    return [[Date.parse(at), lifted ? Date.parse(lifted.at) : Infinity]];
  });
}

function roundsOf(ticket: Ticket, detected: number): Round[] {
  const rounds: Round[] = [{ start: detected }];
  for (const event of ticket.events) {
    if (event.type === 'reopened') rounds.push({ start: Date.parse(event.at) });
    if (event.type === 'closed') rounds.at(-1)!.closed = event;
  }
  return rounds;
}

/** What ended a clock within one round. Closing counts as a fix, and never as a case. */
function finishIn(ticket: Ticket, clock: ClockName, round: number, closed: Round['closed']): Finish | undefined {
  const recorded = recordsOf(ticket, clock === 'fix' ? 'fixed' : 'proved', round)[0];
  if (recorded) return { at: Date.parse(recorded.at), state: 'done' };
  if (!closed) return undefined;
  if (closed.reason !== 'completed') return { at: Date.parse(closed.at), state: 'dropped' };
  const refuted = recordsOf(ticket, 'reopening', round).some(({ why }) => why === 'findings-remain');
  return clock === 'fix' && !refuted ? { at: Date.parse(closed.at), state: 'done' } : undefined;
}

/** Reopening resumes a finished clock with the time it had left. When only the case is missing, the fix stands. */
function followClock(ticket: Ticket, clock: ClockName, detected: number): { finish?: Finish; stops: Interval[] } {
  const stops = pausesOf(ticket);
  let finish: Finish | undefined;
  for (const [round, { start, closed }] of roundsOf(ticket, detected).entries()) {
    const onlyForCase = recordsOf(ticket, 'reopening', round - 1).some(({ why }) => why !== 'findings-remain');
    if (finish && !(clock === 'fix' && onlyForCase)) {
      stops.push([finish.at, start]);
      finish = undefined;
    }
    finish ??= finishIn(ticket, clock, round, closed);
  }
  return { finish, stops };
}

export interface SlaInput {
  ticket: Ticket;
  detected: number;
  now: number;
  severityAt(time: number): GapSeverity;
  /** The gap is about a rule's findings, so its case existed from the start. */
  hasCase: boolean;
}

/** A finished clock keeps the severity it finished under, so relabelling afterwards neither makes nor hides a breach. */
export function readSla(input: SlaInput, policy: SlaPolicy): Record<ClockName, Clock> {
  const read = (clock: ClockName): Clock => {
    const { finish, stops } = followClock(input.ticket, clock, input.detected);
    const given = clock === 'case' && input.hasCase;
    const end = given ? input.detected : (finish?.at ?? input.now);
    const state: ClockInput['state'] = given ? 'done' : (finish?.state ?? 'running');
    const budgetDays = policy.sla[input.severityAt(state === 'running' ? Infinity : end)][clock];
    return readClock({ start: input.detected, end, state, stops, budgetDays, atRisk: policy.atRisk });
  };
  return { fix: read('fix'), case: read('case') };
}
