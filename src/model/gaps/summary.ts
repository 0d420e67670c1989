import { compareText } from '../collections.ts';
import type { Clock, SlaStatus } from './clock.ts';
import { viewOf, type Gap, type GapView } from './gap.ts';
import { GAP_SEVERITIES } from './severity.ts';
import type { ClockName } from './sla.ts';

/** Null where there is nothing to measure yet. */
export interface ClockFigures {
  /** The share met, from 0 to 1, of the clocks that are met or breached. */
  attainment: number | null;
  medianDays: number | null;
  p90Days: number | null;
}

export interface GapSummary {
  /** Most urgent first; closed ones last, newest first. */
  gaps: GapView[];
  open: number;
  /** Open gaps, by the worse of their two clocks. */
  atRisk: number;
  breached: number;
  figures: Record<ClockName, ClockFigures>;
}

const WORST_FIRST: SlaStatus[] = ['breached', 'at-risk', 'ok', 'met'];

/** The worse of a gap's two statuses. */
export function standingOf({ sla }: GapView): SlaStatus {
  return WORST_FIRST.find((status) => status === sla.fix.status || status === sla.case.status)!;
}

function nextDue({ sla }: GapView): string {
  return sla.fix.state === 'running' ? sla.fix.due : sla.case.due;
}

function byUrgency(a: GapView, b: GapView): number {
  if (a.state !== b.state) return a.state === 'open' ? -1 : 1;
  if (a.state === 'closed') return compareText(b.detected, a.detected);
  return (
    WORST_FIRST.indexOf(standingOf(a)) - WORST_FIRST.indexOf(standingOf(b)) ||
    Number(a.paused) - Number(b.paused) ||
    (standingOf(a) === 'breached' ? GAP_SEVERITIES.indexOf(a.severity) - GAP_SEVERITIES.indexOf(b.severity) : 0) ||
    compareText(nextDue(a), nextDue(b))
  );
}

/** Interpolates between the two nearest values. */
function quantile(sorted: readonly number[], share: number): number | null {
  if (sorted.length === 0) return null;
  const rank = share * (sorted.length - 1);
  const below = sorted[Math.floor(rank)]!;
  return below + (sorted[Math.ceil(rank)]! - below) * (rank % 1);
}

function figuresOf(clocks: readonly Clock[]): ClockFigures {
  const decided = clocks.filter(({ status }) => status === 'met' || status === 'breached');
  const times = clocks
    .filter(({ state }) => state === 'done')
    .map(({ days }) => days)
    .toSorted((a, b) => a - b);
  return {
    attainment: decided.length === 0 ? null : decided.filter(({ status }) => status === 'met').length / decided.length,
    medianDays: quantile(times, 0.5),
    p90Days: quantile(times, 0.9),
  };
}

export function summariseGaps(gaps: readonly Gap[]): GapSummary {
  const open = gaps.filter(({ state }) => state === 'open');
  // A gap filed for a fix has its fix from the start, and one filed for findings its case. Those would flatter the figures.
  const figuresWithout = (kind: 'commits' | 'findings', clock: ClockName): ClockFigures =>
    figuresOf(gaps.filter(({ source }) => source?.kind !== kind).map(({ sla }) => sla[clock]));
  return {
    gaps: gaps.map(viewOf).toSorted(byUrgency),
    open: open.length,
    atRisk: open.filter((gap) => standingOf(gap) === 'at-risk').length,
    breached: open.filter((gap) => standingOf(gap) === 'breached').length,
    figures: { fix: figuresWithout('commits', 'fix'), case: figuresWithout('findings', 'case') },
  };
}
