import type { Clock } from '../model/gaps/clock.ts';
import type { Gap, GapView } from '../model/gaps/gap.ts';
import type { ClockFigures, GapSummary } from '../model/gaps/summary.ts';
import { referTo } from '../model/gaps/tracker.ts';
import { showTime } from '../model/time.ts';
import { count } from '../model/words.ts';
import { printable } from './printable.ts';
import { textTable } from './text-table.ts';

const MAX_TITLE = 70;

/** More closed gaps than this are listed only when asked for. */
const MAX_CLOSED = 10;

function clockText({ status, state, due }: Clock): string {
  if (state === 'running') return `${status}, due ${showTime(due)}`;
  return state === 'dropped' && status === 'ok' ? '-' : status;
}

function stateText({ state, paused, closedAs }: GapView): string {
  if (state === 'open') return paused ? 'paused' : 'open';
  return closedAs === 'completed' ? 'closed' : closedAs!.replace('_', ' ');
}

function rowOf(gap: GapView): string[] {
  const title = gap.title.length > MAX_TITLE ? `${[...gap.title].slice(0, MAX_TITLE - 1).join('')}…` : gap.title;
  return [referTo(gap.id), gap.severity, stateText(gap), clockText(gap.sla.fix), clockText(gap.sla.case), title];
}

const HEAD = ['Gap', 'Severity', 'State', 'Fix', 'Case', 'Title'];

const duration = (days: number): string => (days < 2 ? `${(days * 24).toFixed(1)} hours` : `${days.toFixed(1)} days`);

function figuresLine(name: string, { attainment, medianDays, p90Days }: ClockFigures): string {
  if (attainment === null) return `Time to ${name}: nothing met or breached yet`;
  const times = medianDays === null ? '' : `, median ${duration(medianDays)}, 90th percentile ${duration(p90Days!)}`;
  return `Time to ${name}: ${Math.round(attainment * 100)}% attainment${times}`;
}

export function countsLine({ open, atRisk, breached }: GapSummary): string {
  return `${count(open, 'open gap')}, ${atRisk} at risk, ${breached} breached`;
}

export function renderGaps(summary: GapSummary, { all = false } = {}): string {
  const { gaps, open, figures } = summary;
  if (gaps.length === 0) return 'No gaps. "entropy gap open" files one.';
  const shown = all ? gaps : gaps.slice(0, open + MAX_CLOSED);
  return [
    textTable(HEAD, shown.map(rowOf)),
    ...(shown.length < gaps.length ? [`${gaps.length - shown.length} more are closed; --all lists them.`] : []),
    '',
    countsLine(summary),
    figuresLine('fix', figures.fix),
    figuresLine('case', figures.case),
  ].join('\n');
}

/** A gap with its text and, on the state branch, the notes that GitHub would show as comments. */
export function renderGap(gap: Gap): string {
  const { body, notes, url, assignees } = gap.ticket;
  const people = assignees.length > 0 ? `Assigned to ${assignees.join(', ')}` : undefined;
  const texts = [
    url,
    people,
    body.replace(/^<!--.*-->$/m, '').trim(),
    ...notes.map(({ text }) => text?.replace(/^/gm, '> ')),
  ];
  const lines = texts.filter(Boolean).join('\n\n').split(/\r?\n/);
  return [textTable(HEAD, [rowOf(gap)]), '', ...lines.map(printable)].join('\n');
}

export function renderActions(actions: readonly { id: string; did: string }[]): string {
  return actions.map(({ id, did }) => printable(`${referTo(id)} ${did}`)).join('\n');
}
