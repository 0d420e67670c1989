import { z } from 'zod';
import { ticketSchema } from '../model/gaps/ticket.ts';
import type { Tracker } from '../model/gaps/tracker.ts';
import type { State, StateFiles } from './state-branch.ts';
import { readLines, toLines } from './state-files.ts';

const ACCOUNTS = 'gaps/accounts.jsonl';
const HISTORIES = 'gaps/histories.jsonl';

const version = z.literal(1);
const accountSchema = z.object({ version, login: z.string() });
const historySchema = ticketSchema.pick({ events: true, notes: true }).extend({ version, stamp: z.string() });
const cursorSchema = z.object({ version, commit: z.string().regex(/^[\da-f]+$/), at: z.iso.datetime() });

/** An issue's events and our notes on it, as they were when the issue had this `stamp`. */
export type IssueHistory = z.output<typeof historySchema>;

/** The commit up to which fixes have been looked at. */
export type Cursor = z.output<typeof cursorSchema>;

/**
 * The accounts that entropy has worked on gaps as: the nightly bot, and a developer who closed one. Being listed takes
 * push access, which is why their markers are believed.
 */
export async function readAccounts(files: StateFiles): Promise<string[]> {
  return (await readLines(files, ACCOUNTS, accountSchema)).map(({ login }) => login);
}

export async function addAccount(state: State, login: string): Promise<void> {
  await state.update('Record the account that works on gaps', async (files) => {
    const logins = new Set([...(await readAccounts(files)), login]);
    return { [ACCOUNTS]: toLines([...logins].map((known) => ({ version: 1, login: known }))) };
  });
}

/** A cache, kept on the branch because a CI run starts with nothing else. */
export function readHistories(files: StateFiles): Promise<IssueHistory[]> {
  return readLines(files, HISTORIES, historySchema);
}

export async function saveHistories(state: State, histories: readonly IssueHistory[]): Promise<void> {
  // Parsing puts the keys in one order, so that the same histories are the same text.
  const text = toLines(histories.map((history) => historySchema.parse(history)));
  await state.update('Record the history of gaps', () => ({ [HISTORIES]: text }));
}

const cursorFile = (tracker: Tracker): string => `gaps/cursor-${tracker.name}.json`;

export async function readCursor(files: StateFiles, tracker: Tracker): Promise<Cursor | undefined> {
  return (await readLines(files, cursorFile(tracker), cursorSchema))[0];
}

export async function saveCursor(state: State, tracker: Tracker, cursor: Cursor): Promise<void> {
  await state.update('Record how far fixes have been read', () => ({ [cursorFile(tracker)]: toLines([cursor]) }));
}
