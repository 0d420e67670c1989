import { sum } from '../collections.ts';
import { DAY } from '../time.ts';

export type SlaStatus = 'ok' | 'at-risk' | 'breached' | 'met';

/** From one time to another, in milliseconds since 1970. */
export type Interval = [start: number, end: number];

export interface ClockInput {
  start: number;
  /** When it finished, or now. */
  end: number;
  /** `dropped`: the gap was closed as not planned, so the clock stopped with nothing achieved. */
  state: 'running' | 'done' | 'dropped';
  /** Times that do not count. They may overlap, and reach past either end. */
  stops: readonly Interval[];
  budgetDays: number;
  /** The share of the budget after which it is at risk. */
  atRisk: number;
}

export interface Clock {
  due: string;
  status: SlaStatus;
  state: ClockInput['state'];
  /** The time counted so far. */
  days: number;
}

function runningIntervals({ start, end, stops }: ClockInput): Interval[] {
  const running: Interval[] = [];
  let from = start;
  for (const [stopped, resumed] of [...stops, [end, end] as Interval].toSorted((a, b) => a[0] - b[0])) {
    if (Math.min(stopped, end) > from) running.push([from, Math.min(stopped, end)]);
    from = Math.max(from, resumed);
  }
  return running;
}

/** When the budget ran out, or will if the clock runs from now on. So a pause after a breach does not move it. */
function dueTime(running: readonly Interval[], budget: number, end: number): number {
  let left = budget;
  for (const [from, to] of running) {
    if (to - from >= left) return from + left;
    left -= to - from;
  }
  return end + left;
}

function statusOf({ state, atRisk }: ClockInput, used: number): SlaStatus {
  if (used > 1) return 'breached';
  if (state === 'done') return 'met';
  return state === 'running' && used >= atRisk ? 'at-risk' : 'ok';
}

export function readClock(input: ClockInput): Clock {
  const running = runningIntervals(input);
  const elapsed = sum(running.map(([from, to]) => to - from));
  const budget = Math.round(input.budgetDays * DAY);
  return {
    due: new Date(dueTime(running, budget, Math.max(input.start, input.end))).toISOString(),
    status: statusOf(input, elapsed / budget),
    state: input.state,
    days: elapsed / DAY,
  };
}
