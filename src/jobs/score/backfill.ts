import type { Settings } from '../../config/schema.ts';
import { UserError } from '../../model/errors.ts';
import { diagnosticText } from '../../model/finding.ts';
import { blockersOf } from '../../model/scan-result.ts';
import type { ProjectScore } from '../../model/score.ts';
import { DAY_SECONDS } from '../../model/time.ts';
import { count, shortCommit } from '../../model/words.ts';
import { scanRepository } from '../../scanners/scan.ts';
import { readScoreHistory, scoreHistoryFile } from '../../store/score-history.ts';
import type { State } from '../../store/state-branch.ts';
import { withWorktreeToScan } from '../../workspace/dependencies.ts';
import { git, GitError, type Repository } from '../../workspace/git.ts';
import { isShallow } from '../../workspace/history.ts';
import { toRecord } from './measure.ts';

const YEAR_SECONDS = 365 * DAY_SECONDS;

/** Evenly spaced commits of the main line's last year, or of all of it when that year has too few. Newest first. */
async function sampleCommits(root: string, samples: number): Promise<string[]> {
  const log = await git(root, ['rev-list', '--first-parent', '--timestamp', 'HEAD', '--']);
  const all = log.split('\n').map((line) => ({ time: Number.parseInt(line), id: line.split(' ')[1]! }));
  const lastYear = all.filter(({ time }) => time >= all[0]!.time - YEAR_SECONDS);
  const pool = lastYear.length >= samples ? lastYear : all;
  const step = (pool.length - 1) / Math.max(1, samples - 1);
  return [...new Set(Array.from({ length: samples }, (_, index) => pool[Math.round(index * step)]!.id))];
}

/** The score of another commit, or the reason why it has none. */
async function scoreCommit(checkout: Repository, commit: string, settings: Settings): Promise<ProjectScore | string> {
  try {
    await git(checkout.root, ['reset', '--quiet', '--hard', '--no-recurse-submodules', commit, '--']);
    await git(checkout.root, ['clean', '--quiet', '--force', '-d', '--exclude=node_modules']);
    const result = await scanRepository(checkout, { settings });
    return result.score ?? diagnosticText(blockersOf(result)[0]!);
  } catch (error) {
    // A partial clone may lack the files of an old commit.
    if (error instanceof UserError || error instanceof GitError) return error.message.replaceAll(checkout.root, 'It');
    throw error;
  }
}

export interface BackfillOptions {
  samples: number;
  /** Today's, so that the trend shows the code changing and not the settings. */
  settings: Settings;
  progress(step: string): void;
}

/** Scores past commits into the history, and says what came of it. An interrupted run keeps what it had finished. */
export async function backfill(
  repository: Repository,
  state: State,
  { samples, settings, progress }: BackfillOptions,
): Promise<string[]> {
  const recorded = new Set((await readScoreHistory(state)).map(({ commit }) => commit));
  const wanted = (await sampleCommits(repository.root, samples)).filter((commit) => !recorded.has(commit));
  const skipped: string[] = [];
  const scoreAll = async (checkout: Repository): Promise<void> => {
    for (const [index, commit] of wanted.entries()) {
      progress(`Scoring ${shortCommit(commit)}, ${index + 1} of ${wanted.length}`);
      const score = await scoreCommit(checkout, commit, settings);
      if (typeof score === 'string') {
        skipped.push(`No score for ${shortCommit(commit)}: ${score}`);
        continue;
      }
      const record = await toRecord(repository.root, commit, score, settings);
      // First, so that it yields to a record of the same commit made meanwhile.
      await state.update(`Backfill ${shortCommit(commit)}: ${score.grade} ${score.value}`, async (files) =>
        scoreHistoryFile([record, ...(await readScoreHistory(files))]),
      );
    }
  };
  if (wanted.length > 0) await withWorktreeToScan(repository, 'HEAD', scoreAll);
  const shallow = (await isShallow(repository.root))
    ? ['This clone is shallow: "git fetch --unshallow" gets more.']
    : [];
  return [...skipped, `Added ${count(wanted.length - skipped.length, 'commit')} to the score history.`, ...shallow];
}
