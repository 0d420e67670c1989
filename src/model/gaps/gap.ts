import type { Clock, SlaStatus } from './clock.ts';
import { parseForm, type GapForm } from './form.ts';
import { DEFAULT_SEVERITY, severityOfLabel, type GapSeverity } from './severity.ts';
import { isPauseLabel, readSla, type ClockName, type SlaPolicy } from './sla.ts';
import {
  labelHistory,
  recordsOf,
  roundOf,
  type CloseReason,
  type GapRecord,
  type GapSource,
  type Proof,
  type Ticket,
} from './ticket.ts';
import { parsePastTime } from './typed-time.ts';

/** A harness gap, derived from its ticket alone. This is what `gap list --format json` prints. */
export interface GapView {
  id: string;
  /** A user's text: escape it wherever it is shown. */
  title: string;
  url?: string;
  severity: GapSeverity;
  state: 'open' | 'closed';
  closedAs?: CloseReason;
  detected: string;
  paused: boolean;
  assignees: string[];
  paths: string[];
  sla: Record<ClockName, Clock>;
  /** The file of the case that guards it. */
  case?: string;
}

export interface Gap extends GapView {
  ticket: Ticket;
  form: GapForm;
  /** Why the form's date was not used. */
  dateProblem?: string;
  /** Absent when a person or a script reported it. */
  source?: GapSource;
  /** Shown to be finished since it was last opened: by `proof`, or by a scan. */
  proved: boolean;
  proof?: Proof;
}

/** The severity label applied last, among those on the ticket at that time. */
function labelledSeverity(ticket: Ticket, time: number): GapSeverity | undefined {
  const present = new Set<string>();
  for (const { type, at, label } of labelHistory(ticket)) {
    if (Date.parse(at) > time) continue;
    present.delete(label);
    if (type === 'labeled') present.add(label);
  }
  return [...present].map(severityOfLabel).findLast(Boolean);
}

export function readGap(ticket: Ticket, policy: SlaPolicy, now: Date): Gap {
  const form = parseForm(ticket.title, ticket.body);
  const created = Date.parse(ticket.createdAt);
  const typed = form.detected ? parsePastTime(form.detected, created) : { time: created };
  const detected = 'time' in typed ? typed.time : created;
  const severity =
    labelledSeverity(ticket, Infinity) ??
    recordsOf(ticket, 'severity')[0]?.severity ??
    form.severity ??
    DEFAULT_SEVERITY;
  const severityAt = (time: number): GapSeverity => labelledSeverity(ticket, time) ?? severity;
  const source = recordsOf(ticket, 'source')[0]?.source;
  const proved = recordsOf(ticket, 'proved', roundOf(ticket)).at(-1);
  const closed = ticket.state === 'closed' ? ticket.events.findLast((event) => event.type === 'closed') : undefined;
  return {
    id: ticket.id,
    title: ticket.title,
    url: ticket.url,
    severity,
    state: ticket.state,
    closedAs: closed?.reason,
    detected: new Date(detected).toISOString(),
    paused: ticket.labels.some(isPauseLabel),
    assignees: ticket.assignees,
    paths: form.paths,
    sla: readSla({ ticket, detected, now: now.getTime(), severityAt, hasCase: source?.kind === 'findings' }, policy),
    case: proved?.proof?.file,
    ticket,
    form,
    dateProblem: 'problem' in typed ? typed.problem : undefined,
    source,
    proved: proved !== undefined,
    proof: proved?.proof,
  };
}

export function viewOf(gap: Gap): GapView {
  const { id, title, url, severity, state, closedAs, detected, paused, assignees, paths, sla } = gap;
  return { id, title, url, severity, state, closedAs, detected, paused, assignees, paths, sla, case: gap.case };
}

/** The record of having announced a gap's due dates, and its statuses unless another is given. */
export function slaRecord({ sla }: Gap, status?: SlaStatus): GapRecord {
  const standing = (clock: Clock): Pick<Clock, 'due' | 'status'> => ({
    due: clock.due,
    status: status ?? clock.status,
  });
  return { type: 'sla', fix: standing(sla.fix), case: standing(sla.case) };
}
