import type { Settings } from '../../config/schema.ts';
import { UserError } from '../../model/errors.ts';
import type { Score } from '../../model/score.ts';
import { yardstickChange, type ScoreRecord } from '../../model/trend.ts';
import { shortCommit } from '../../model/words.ts';
import type { ScanOptions } from '../../scanners/scan.ts';
import { forkPoint, scanBase } from '../../scanners/since.ts';
import { readScoreHistory } from '../../store/score-history.ts';
import { openState, STATE_BRANCH } from '../../store/state-branch.ts';
import { findCommit, resolveCommit } from '../../workspace/git.ts';
import { trackingRef } from '../../workspace/remote.ts';
import type { Tree } from '../../workspace/tree.ts';
import type { LimitCheck } from './limits.ts';
import { recordsUpTo, yardstickOf } from './measure.ts';

type Options = ScanOptions & { settings: Settings };

/** The debt to stay within. */
interface Mark {
  commit: string;
  debt: number;
  caveat?: string;
}

async function lastRecord(tree: Tree): Promise<ScoreRecord> {
  const history = await readScoreHistory(await openState(tree));
  const last = (await recordsUpTo(tree.root, history, await resolveCommit(tree.root, 'HEAD'))).at(-1);
  if (last) return last;
  throw new UserError(
    'No earlier commit has a recorded score to hold the debt to. Name one, as in --ratchet origin/main, or run ' +
      `"entropy run". In a shallow clone, first run: git fetch origin ${STATE_BRANCH}:${trackingRef(STATE_BRANCH)}`,
  );
}

/** The commit is scanned with today's settings, so that switching a rule off makes no room for new debt. */
async function measuredMark(tree: Tree, commit: string, options: Options): Promise<Mark> {
  const { debt } = await scanBase(tree, commit, options.settings, options);
  if (debt !== undefined) return { commit, debt };
  throw new UserError(
    `The scan of ${shortCommit(commit)} is incomplete, so it has no debt. Give --ratchet another commit.`,
  );
}

async function recordedMark(tree: Tree, options: Options): Promise<Mark> {
  const record = await lastRecord(tree);
  if (await findCommit(tree.root, record.commit)) return measuredMark(tree, record.commit, options);
  return { ...record, caveat: yardstickChange(record, yardstickOf(options.settings)) };
}

/** Debt may not rise above that of `ref`'s fork point or, without a ref, of the last recorded commit before this one. */
export async function checkRatchet(
  tree: Tree,
  { debt }: Score,
  ref: string | undefined,
  options: Options,
): Promise<LimitCheck> {
  const mark =
    ref === undefined
      ? await recordedMark(tree, options)
      : await measuredMark(tree, await forkPoint(tree, ref), options);
  const commit = shortCommit(mark.commit);
  const then = `${mark.debt} at ${commit}${mark.caveat ? ` (${mark.caveat} since)` : ''}`;
  if (debt <= mark.debt) return { passed: true, message: `The debt, ${debt}, is within the ratchet of ${then}.` };
  const remedy = `Fix findings worth ${debt - mark.debt}; suppressing them does not count. "entropy scan --since ${commit}" lists the new ones.`;
  return { passed: false, message: `The debt rose to ${debt} from ${then}. ${remedy}` };
}
