import type { SlaStatus } from '../../model/gaps/clock.ts';
import { readGap, slaRecord, type Gap } from '../../model/gaps/gap.ts';
import { DEFAULT_SEVERITY, mostSevere, severityOfLabel } from '../../model/gaps/severity.ts';
import { CLOCKS, type ClockName, type SlaPolicy } from '../../model/gaps/sla.ts';
import { standingOf } from '../../model/gaps/summary.ts';
import { GAP_LABEL, hasLabel, labelHistory, recordsOf, severityLabel } from '../../model/gaps/ticket.ts';
import type { GapRecord } from '../../model/gaps/ticket.ts';
import { referTo } from '../../model/gaps/tracker.ts';
import { showTime } from '../../model/time.ts';
import { listOf } from '../../model/words.ts';
import { escapeMarkdown, paragraphs } from '../../reports/markdown-text.ts';
import type { PlannedUpdate } from './desk.ts';
import { dueDates } from './open.ts';
import type { PathKnowledge } from './paths.ts';

/** What triage knows beyond the gap itself. */
export interface TriageWorld extends PathKnowledge {
  policy: SlaPolicy & { escalateTo: readonly string[] };
  now: Date;
  earlier: ReadonlyMap<Gap, Gap>;
}

/** Whatever a step adds comes with a record, and a recorded step is not taken again. So a person's undoing stands. */
interface Step {
  did: string;
  /** Markdown that is safe to post. */
  say?: string;
  record?: GapRecord;
  addLabel?: string;
  removeLabel?: string;
  assign?: string[];
}

const MAX_ASSIGNEES = 10;

/** Our clock and GitHub's differ a little, and that is no change of date. */
const SAME_DUE_MS = 5 * 60_000;

const slaLabel = (status: SlaStatus): string => `sla:${status}`;

const mention = (names: readonly string[]): string =>
  [...new Set(names.map((name) => name.replace(/^@?/, '@')))].join(' ');

function labelAsGap({ ticket }: Gap): Step[] {
  return hasLabel(ticket.labels, GAP_LABEL) ? [] : [{ did: `labelled ${GAP_LABEL}`, addLabel: GAP_LABEL }];
}

function setSeverity({ ticket, form, paths }: Gap, world: TriageWorld): Step[] {
  if (recordsOf(ticket, 'severity').length > 0) return [];
  if (labelHistory(ticket).some(({ label }) => severityOfLabel(label))) return [];
  const risk = world.riskOf(paths);
  const severity = mostSevere(form.severity ?? DEFAULT_SEVERITY, risk)!;
  const fromForm = form.severity ? 'as reported' : 'as none was given';
  const why = severity === (form.severity ?? DEFAULT_SEVERITY) ? fromForm : 'from the risk of its paths';
  const say = `Severity is ${severity}, ${why}. Add another severity label to change it.`;
  const record = { type: 'severity', severity } as const;
  return [{ did: `severity set to ${severity}, ${why}`, say, record, addLabel: severityLabel(severity) }];
}

/** Only labels that we put there, and that no longer hold. */
function dropStaleLabels(gap: Gap): Step[] {
  const { ticket } = gap;
  const stale = (['at-risk', 'breached'] as const).filter((status) => status !== standingOf(gap)).map(slaLabel);
  const ourSeverity = recordsOf(ticket, 'severity')[0]?.severity;
  const isOurs = (label: string): boolean =>
    recordsOf(ticket, 'sla').some((said) => CLOCKS.some((clock) => slaLabel(said[clock].status) === label)) &&
    labelHistory(ticket).findLast((event) => event.label === label)?.ours === true;
  const labels = stale.filter(isOurs);
  const severityEvents = labelHistory(ticket).filter(
    ({ label }) => ourSeverity && label === severityLabel(ourSeverity),
  );
  if (ourSeverity !== gap.severity && severityEvents.length === 1) labels.push(severityEvents[0]!.label);
  return labels
    .filter((label) => ticket.labels.includes(label))
    .map((label) => ({ did: `label ${label} removed`, removeLabel: label }));
}

function assignOwners({ ticket, paths }: Gap, world: TriageWorld): Step[] {
  if (ticket.events.some(({ type }) => type === 'unassigned') || recordsOf(ticket, 'assigned').length > 0) return [];
  const owners = world.ownersOf(paths).slice(0, MAX_ASSIGNEES);
  if (owners.length === 0) return [];
  // A team cannot be assigned, only mentioned.
  const assign = owners.filter((owner) => !owner.includes('/')).map((owner) => owner.slice(1));
  // With just these owners assigned and no record of it, a run was killed before it could say so.
  const isHalfDone = assign.length > 0 && listOf(ticket.assignees.toSorted()) === listOf(assign.toSorted());
  const decided = ticket.assignees.length > 0 || ticket.events.some(({ type }) => type === 'assigned');
  if (decided && !isHalfDone) return [];
  const say = `CODEOWNERS gives this to ${mention(owners)}.`;
  return [{ did: `given to ${listOf(owners)}`, say, record: { type: 'assigned' }, assign }];
}

function linkEarlier(gap: Gap, world: TriageWorld): Step[] {
  const other = world.earlier.get(gap);
  if (!other || recordsOf(gap.ticket, 'linked').length > 0) return [];
  const name = referTo(other.id);
  const [did, say] =
    other.state === 'open'
      ? [
          `linked as a likely duplicate of ${name}`,
          `This looks like ${name}, which is open. If it is, close one of them as a duplicate.`,
        ]
      : [
          `linked as a recurrence of ${name}`,
          `This looks like a recurrence of ${name}. Check why what closed that one did not hold.`,
        ];
  return [{ did, say, record: { type: 'linked', to: other.id } }];
}

function askForSteps({ ticket, source, form }: Gap): Step[] {
  const hasSteps = form.steps !== undefined || /^\s*1[.)] /m.test(ticket.body);
  if (source || hasSteps || recordsOf(ticket, 'asked').length > 0) return [];
  const say = 'How can this be reproduced? The case will be written from the steps, so please add them.';
  return [{ did: 'asked for steps to reproduce', say, record: { type: 'asked' } }];
}

function escalation(gap: Gap, clocks: readonly ClockName[], world: TriageWorld): Step {
  const breached = clocks.some((clock) => gap.sla[clock].status === 'breached');
  const lines = clocks.map((clock) => {
    const { status, due } = gap.sla[clock];
    return status === 'breached'
      ? `Breached: the ${clock} was due ${showTime(due)}.`
      : `At risk: the ${clock} is due ${showTime(due)}.`;
  });
  const responsible = gap.assignees.length > 0 ? gap.assignees : world.ownersOf(gap.paths);
  const names = mention([...responsible, ...(breached ? world.policy.escalateTo : [])]);
  // Only on reaching the status: the second clock to get there must not bring back a label that a person took off.
  const said = recordsOf(gap.ticket, 'sla').at(-1);
  const isNew = !CLOCKS.some((clock) => said?.[clock].status === standingOf(gap));
  return {
    did: `escalated. ${lines.join(' ')}`,
    say: [...lines, names].join(' ').trim(),
    addLabel: isNew ? slaLabel(standingOf(gap)) : undefined,
  };
}

/** Announces due dates that are new, and each clock's turn to at-risk and to breached. */
function announceSla(gap: Gap, world: TriageWorld): Step[] {
  if (gap.paused) return [];
  const said = recordsOf(gap.ticket, 'sla').at(-1);
  const running = CLOCKS.filter((clock) => gap.sla[clock].state === 'running');
  const moved = running.some(
    (clock) => !said || Math.abs(Date.parse(said[clock].due) - Date.parse(gap.sla[clock].due)) > SAME_DUE_MS,
  );
  const worse = running.filter((clock) => {
    const [was, is] = [said?.[clock].status, gap.sla[clock].status];
    return is !== 'ok' && is !== was && was !== 'breached';
  });
  const dates = `${dueDates(gap).join('. ')}.`;
  const dateNote =
    !said && gap.dateProblem ? ` The clocks run from the filing, because ${escapeMarkdown(gap.dateProblem)}` : '';
  const steps: Step[] = moved ? [{ did: `dated. ${dates}`, say: dates + dateNote }] : [];
  if (worse.length > 0) steps.push(escalation(gap, worse, world));
  if (steps[0]) steps[0].record = slaRecord(gap);
  return steps;
}

/** Everything that an open gap needs now, as one update with at most one comment. */
export function planTriage(found: Gap, world: TriageWorld): PlannedUpdate | undefined {
  const first = [...labelAsGap(found), ...setSeverity(found, world), ...assignOwners(found, world)];
  // The clocks depend on the severity that was just chosen.
  const notes = [...found.ticket.notes, { round: 0, records: first.flatMap(({ record }) => record ?? []) }];
  const gap = first.length === 0 ? found : readGap({ ...found.ticket, notes }, world.policy, world.now);
  const steps = [
    ...first,
    ...announceSla(gap, world),
    ...linkEarlier(found, world),
    ...askForSteps(gap),
    ...dropStaleLabels(gap),
  ];
  if (steps.length === 0) return undefined;
  const text = paragraphs(...steps.map(({ say }) => say));
  return {
    ticket: found.ticket,
    did: steps.map(({ did }) => did),
    addLabels: steps.flatMap(({ addLabel }) => addLabel ?? []),
    removeLabels: steps.flatMap(({ removeLabel }) => removeLabel ?? []),
    assign: steps.flatMap(({ assign }) => assign ?? []),
    note: text ? { text, records: steps.flatMap(({ record }) => record ?? []) } : undefined,
  };
}
