import { z } from 'zod';
import { compareText } from '../model/collections.ts';
import { GRADES } from '../model/score.ts';
import type { ScoreRecord } from '../model/trend.ts';
import type { StateChanges, StateFiles } from './state-branch.ts';
import { readLines, toLines } from './state-files.ts';

const FILE = 'history.jsonl';

/** Loose, so that fields which a later release adds survive our rewriting the file. */
const recordSchema = z.looseObject({
  version: z.literal(1),
  commit: z.string().regex(/^[0-9a-f]{40,64}$/),
  date: z.iso.datetime(),
  value: z.number(),
  grade: z.enum(GRADES),
  debt: z.number(),
  acceptedDebt: z.number(),
  formula: z.number(),
  entropy: z.string(),
  settings: z.string(),
});

/** Two machines may both have recorded a commit. The later line stands, in the place of the earlier. */
function inOrder(records: readonly ScoreRecord[]): ScoreRecord[] {
  const byCommit = new Map(records.map((record) => [record.commit, record]));
  return [...byCommit.values()].sort((a, b) => compareText(a.date, b.date));
}

/** One record for each scanned commit, oldest commit first. */
export async function readScoreHistory(state: StateFiles): Promise<ScoreRecord[]> {
  return inOrder(await readLines(state, FILE, recordSchema));
}

/** Of two records for one commit, the later in the list is kept. */
export function scoreHistoryFile(records: readonly ScoreRecord[]): StateChanges {
  // Parsing orders the fields, so that a record read back is written the same.
  return { [FILE]: toLines(inOrder(records).map((record) => recordSchema.parse(record))) };
}
