import type { Command } from 'commander';
import type { Settings } from '../config/schema.ts';
import { checkLimits } from '../jobs/score/limits.ts';
import type { Score } from '../model/score.ts';
import type { Tree } from '../workspace/tree.ts';
import { numberBetween } from './options.ts';
import { withProgress } from './output.ts';

export interface LimitOptions {
  minScore?: number;
  maxDebt?: number;
  ratchet?: string | true;
  since?: string;
  cache: boolean;
}

export function addLimitOptions(command: Command): Command {
  return command
    .option('--min-score <score>', 'exit 1 when the score is lower', numberBetween(0, 100))
    .option('--max-debt <debt>', 'exit 1 when the debt is higher', numberBetween(0))
    .option(
      '--ratchet [ref]',
      'exit 1 when debt has risen since this commit (default: --since, else the last recorded)',
    );
}

/** Says on standard error how the score stands to the limits, and returns whether it keeps to all of them. */
export async function enforceLimits(
  tree: Tree,
  settings: Settings,
  score: Score,
  options: LimitOptions,
): Promise<boolean> {
  const { minScore = settings.score.minimum, maxDebt, ratchet, since, cache } = options;
  const checks = checkLimits(score, minScore, maxDebt);
  if (ratchet !== undefined) {
    const { checkRatchet } = await import('../jobs/score/ratchet.ts');
    const ref = ratchet === true ? since : ratchet;
    checks.push(await withProgress((progress) => checkRatchet(tree, score, ref, { settings, cache, progress })));
  }
  for (const { message } of checks) console.error(message);
  return checks.every(({ passed }) => passed);
}
