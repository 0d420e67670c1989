import { z } from 'zod';
import { GAP_SEVERITIES, type GapSeverity } from './severity.ts';

export const GAP_LABEL = 'harness-gap';
export const PAUSE_LABEL = 'sla:paused';

export const severityLabel = (severity: GapSeverity): string => `severity:${severity}`;

export const hasLabel = (labels: readonly string[], wanted: string): boolean =>
  labels.some((label) => label.toLowerCase() === wanted);

const time = z.iso.datetime();
const commit = z.string().regex(/^[\da-f]{40,64}$/);
const standing = z.object({ due: time, status: z.enum(['ok', 'at-risk', 'breached', 'met']) });

const sourceSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('commits'), commits: z.array(commit) }),
  /** `key` is the rule, or the pattern's id. `fingerprints` samples the findings, to tell silencing from fixing. */
  z.object({
    kind: z.enum(['findings', 'spread']),
    key: z.string(),
    rule: z.string(),
    fingerprints: z.array(z.string()),
  }),
]);

const proofSchema = z.object({
  fix: commit,
  file: z.string(),
  /** Git's id for the case file as it was proven. */
  blob: commit,
  /** The tests in that file which the fix brought, or the house rules that failed before it. */
  tests: z.array(z.string()),
  rules: z.array(z.string()),
  /** For the lesson: what went wrong, and the source files that the fix changed. */
  cause: z.string(),
  paths: z.array(z.string()),
});

/** What entropy itself has established about a gap. Only records from our own accounts count. */
const recordSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('source'), source: sourceSchema }),
  z.object({ type: z.literal('severity'), severity: z.enum(GAP_SEVERITIES) }),
  /** The due dates and statuses as last announced. */
  z.object({ type: z.literal('sla'), fix: standing, case: standing }),
  z.object({ type: z.enum(['assigned', 'asked', 'silenced']) }),
  z.object({ type: z.literal('linked'), to: z.string() }),
  z.object({ type: z.literal('fixed'), at: time, commit: commit.optional(), base: commit.optional() }),
  /** A merged change was tried as the gap's proof, and is not tried again. */
  z.object({ type: z.literal('tried'), commit }),
  /** Without `proof`, a complete scan no longer had the gap's findings. */
  z.object({ type: z.literal('proved'), at: time, proof: proofSchema.optional() }),
  z.object({ type: z.literal('reopening'), why: z.enum(['no-case', 'case-lost', 'findings-remain']) }),
]);

/** `round` is how often the gap had been reopened. It orders notes among events more surely than their times do. */
export const recordsSchema = z.object({ round: z.int(), records: z.array(recordSchema) });

export const closeReason = z.enum(['completed', 'not_planned', 'duplicate']);

const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['labeled', 'unlabeled']), at: time, label: z.string(), ours: z.boolean() }),
  z.object({ type: z.enum(['assigned', 'unassigned', 'reopened']), at: time }),
  z.object({ type: z.literal('closed'), at: time, reason: closeReason }),
]);

export const ticketSchema = z.object({
  id: z.string(),
  url: z.string().optional(),
  title: z.string(),
  body: z.string(),
  createdAt: time,
  state: z.enum(['open', 'closed']),
  labels: z.array(z.string()),
  assignees: z.array(z.string()),
  /** Oldest first. */
  events: z.array(eventSchema),
  /** Our records, oldest first. Only the state branch keeps `text`; GitHub shows it as a comment. */
  notes: z.array(recordsSchema.extend({ text: z.string().optional() })),
});

/** A gap as either tracker stores it: the shape of a GitHub issue with its history. */
export type Ticket = z.output<typeof ticketSchema>;
export type TicketEvent = z.output<typeof eventSchema>;
export type GapRecord = z.output<typeof recordSchema>;
export type GapSource = z.output<typeof sourceSchema>;
export type Proof = z.output<typeof proofSchema>;
export type CloseReason = z.output<typeof closeReason>;

export type RecordOf<Type extends GapRecord['type']> = GapRecord & { type: Type };

/** Our records of one type, oldest first: all of them, or those of one round. */
export function recordsOf<Type extends GapRecord['type']>(
  ticket: Ticket,
  type: Type,
  round?: number,
): RecordOf<Type>[] {
  return ticket.notes
    .filter((note) => round === undefined || note.round === round)
    .flatMap((note) => note.records)
    .filter((record): record is RecordOf<Type> => record.type === type);
}

export function roundOf(ticket: Ticket): number {
  return ticket.events.filter(({ type }) => type === 'reopened').length;
}

/** Labelling events, led by one for each label that the ticket was created with and that has none. */
export function labelHistory(ticket: Ticket): Extract<TicketEvent, { label: string }>[] {
  const events = ticket.events.filter((event) => 'label' in event);
  const initial = ticket.labels.filter((label) => !events.some((event) => event.label === label));
  return [
    ...initial.map((label) => ({ type: 'labeled' as const, at: ticket.createdAt, label, ours: false })),
    ...events,
  ];
}
