import { z } from 'zod';
import { hashOf } from '../model/hash.ts';
import type { AttemptReport, PastAttempt } from '../model/remediation.ts';
import type { State } from './state-branch.ts';
import { readFolder } from './state-files.ts';

const FOLDER = 'remediation';

/** The fields that we read back. The rest are for people. */
const storedSchema = z.looseObject({
  version: z.literal(1),
  task: z.looseObject({ id: z.string(), title: z.string() }),
  startedAt: z.string(),
  seconds: z.number(),
  outcome: z.string(),
  steps: z.array(z.looseObject({ failures: z.array(z.looseObject({ cause: z.string() })) })),
});

export async function keepAttempt(state: State, report: AttemptReport): Promise<void> {
  const file = `${FOLDER}/${report.startedAt.replace(/[:.]/g, '-')}-${hashOf(report.task.id).slice(0, 8)}.json`;
  await state.update(`Keep the report on ${report.task.id}`, () => ({
    [file]: `${JSON.stringify({ ...report, output: undefined }, null, 2)}\n`,
  }));
}

/** Oldest first. */
export function readAttempts(state: State): Promise<PastAttempt[]> {
  return readFolder(state, FOLDER, storedSchema);
}
