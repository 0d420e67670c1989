import type { Settings } from '../../config/schema.ts';
import { compareText } from '../../model/collections.ts';
import { hashOf } from '../../model/hash.ts';
import { FORMULA_VERSION, type ProjectScore } from '../../model/score.ts';
import { isoTime } from '../../model/time.ts';
import type { ScoreRecord, Yardstick } from '../../model/trend.ts';
import { git } from '../../workspace/git.ts';
import { commitTime } from '../../workspace/history.ts';
import { installedVersion } from '../../workspace/install.ts';

/** Settings that cannot change a finding, such as those of pull requests, leave no mark on the trend. */
export function yardstickOf(settings: Settings): Yardstick {
  const { layers, domains, providers, entries, ignore, rules, custom, duplicates } = settings;
  const ruleList = Object.entries(rules).sort(([a], [b]) => compareText(a, b));
  return {
    formula: FORMULA_VERSION,
    entropy: installedVersion(),
    settings: hashOf(layers, domains, providers, entries, ignore, ruleList, custom, duplicates),
  };
}

export async function toRecord(
  root: string,
  commit: string,
  { value, grade, debt, acceptedDebt }: ProjectScore,
  settings: Settings,
): Promise<ScoreRecord> {
  const date = isoTime((await commitTime(root, commit)) ?? 0);
  return { version: 1, commit, date, value, grade, debt, acceptedDebt, ...yardstickOf(settings) };
}

/**
 * The records that lead up to a commit, oldest first and its own included: those of other branches and of later commits are dropped.
 * A commit that a shallow clone lacks is judged by its date.
 */
export async function recordsUpTo(root: string, records: ScoreRecord[], commit: string): Promise<ScoreRecord[]> {
  if (records.length === 0) return [];
  const input = records.map((record) => `${record.commit}\n`).join('');
  const [known, ancestry, time = 0] = await Promise.all([
    git(root, ['rev-list', '--no-walk', '--ignore-missing', '--stdin', '--'], { input }),
    git(root, ['rev-list', '--date-order', commit, '--']),
    commitTime(root, commit),
  ]);
  const present = new Set(known.split('\n'));
  const ages = new Map(ancestry.split('\n').map((id, age) => [id, age]));
  const ageOf = (record: ScoreRecord): number => ages.get(record.commit) ?? ages.size;
  return records
    .filter((record) => ages.has(record.commit) || (!present.has(record.commit) && record.date <= isoTime(time)))
    .sort((a, b) => ageOf(b) - ageOf(a));
}
