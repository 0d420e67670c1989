import { availableParallelism } from 'node:os';
import pMap from 'p-map';
import { compareText, groupBy } from '../../model/collections.ts';
import type { Finding, Place } from '../../model/finding.ts';
import { hashOf } from '../../model/hash.ts';
import type { Occurrence, Spread } from '../../model/priorities.ts';
import { DAY_SECONDS, isoTime } from '../../model/time.ts';
import { ageOf, blamer, type Author } from '../../workspace/blame.ts';
import { readHistory, type Commit } from '../../workspace/history.ts';
import { patternsOf, type Pattern } from './patterns.ts';

/** The commits made from `since` to `until`, both in seconds. */
export interface RecentHistory {
  root: string;
  commits: Commit[];
  since: number;
  until: number;
}

interface Dated {
  place: Place;
  commit: Commit;
}

/** A pattern's first place in each file that it reached recently, oldest first. */
interface Arrivals {
  pattern: Pattern;
  dated: Dated[];
}

const MOST_PATTERNS = 10;
const WEEK_SECONDS = 7 * DAY_SECONDS;
const concurrency = Math.min(availableParallelism(), 8);

const oldestFirst = (a: Dated, b: Dated): number =>
  b.commit.age - a.commit.age || compareText(a.place.file, b.place.file) || a.place.line - b.place.line;

/** The oldest of a file's places, unless that is outside the history that was read. */
function firstOf(places: readonly Place[], authorOf: (place: Place, index: number) => Author): Dated[] {
  const authored = places.map((place, index) => ({ place, commit: authorOf(place, index) }));
  const { place, commit } = authored.sort((a, b) => ageOf(b.commit) - ageOf(a.commit))[0]!;
  return typeof commit === 'string' ? [] : [{ place, commit }];
}

/** Only files that changed recently are blamed, each once, and only as far back as `since`. */
async function findArrivals(recent: RecentHistory, all: Pattern[], least: number): Promise<Arrivals[]> {
  const changed = new Set(recent.commits.flatMap(({ added, edited }) => [...added, ...edited]));
  const changedPlaces = ({ placesIn }: Pattern): Place[][] =>
    [...placesIn].filter(([file]) => changed.has(file)).map(([, places]) => places);
  const patterns = all.filter((pattern) => changedPlaces(pattern).length >= least);
  const blame = blamer(recent.root, recent.commits, recent.since);
  const authors = new Map<Place, Author>();
  await pMap(
    groupBy(patterns.flatMap(changedPlaces).flat(), ({ file }) => file),
    async ([file, places]) => (await blame(file, places)).forEach((by, index) => authors.set(places[index]!, by)),
    { concurrency },
  );
  return patterns
    .map((pattern) => ({
      pattern,
      dated: changedPlaces(pattern)
        .flatMap((places) => firstOf(places, (place) => authors.get(place)!))
        .sort(oldestFirst),
    }))
    .filter(({ dated }) => dated.length >= least);
}

/** No line is older than its file, so the oldest files are blamed first and the rest seldom need to be. */
function originFinder(root: string, history: Commit[]): (files: [string, Place[]][]) => Promise<Dated | undefined> {
  const blame = blamer(root, history);
  const born = new Map(history.flatMap(({ added, age }) => added.map((file) => [file, age] as const)));
  const birthOf = (file: string): number => born.get(file) ?? history.length;
  return async (files) => {
    const found: Dated[] = [];
    const examine = async ([file, places]: [string, Place[]]): Promise<void> => {
      if (birthOf(file) < (found[0]?.commit.age ?? 0)) return;
      const authors = await blame(file, places);
      found.push(...firstOf(places, (_, index) => authors[index]!));
      found.sort(oldestFirst);
    };
    await pMap(
      files.toSorted(([a], [b]) => birthOf(b) - birthOf(a)),
      examine,
      { concurrency },
    );
    return found[0];
  };
}

function toOccurrence({ place: { file, line, endLine }, commit }: Dated): Occurrence {
  return { file, line, endLine, commit: commit.id, date: isoTime(commit.time), subject: commit.subject };
}

function toSpread({ pattern, dated }: Arrivals, origin: Dated, recent: RecentHistory): Spread {
  const { rule, findings } = pattern;
  // What came with the origin was not copied from it: a first import is no spread.
  const copies = dated.filter(({ commit }) => commit.id !== origin.commit.id);
  const weeks = Math.max(1, (recent.until - Math.max(recent.since, origin.commit.time)) / WEEK_SECONDS);
  return {
    id: pattern.isClone ? `${rule}:${hashOf(origin.commit.id, origin.place.file, origin.place.symbol)}` : rule,
    rule,
    origin: toOccurrence(origin),
    copies: copies.map(toOccurrence),
    files: pattern.placesIn.size,
    rate: Number((copies.length / weeks).toPrecision(2)),
    fix: (findings.find((finding) => finding === origin.place) ?? findings[0]!).fix,
    fingerprints: findings.map(({ fingerprint }) => fingerprint),
  };
}

/** The patterns that recently reached at least `least` new files, fastest first. */
export async function findSpread(
  recent: RecentHistory,
  findings: readonly Finding[],
  least: number,
): Promise<Spread[]> {
  const arrivals = await findArrivals(recent, patternsOf(findings), least);
  const spread: Spread[] = [];
  let findOrigin: ReturnType<typeof originFinder> | undefined;
  for (const candidate of arrivals.sort((a, b) => b.dated.length - a.dated.length)) {
    if (spread.length === MOST_PATTERNS) break;
    const reached = new Set(candidate.dated.map(({ place }) => place.file));
    const older = [...candidate.pattern.placesIn].filter(([file]) => !reached.has(file));
    if (older.length > 0) findOrigin ??= originFinder(recent.root, await readHistory(recent.root));
    const found = toSpread(candidate, (await findOrigin?.(older)) ?? candidate.dated[0]!, recent);
    if (found.copies.length >= least) spread.push(found);
  }
  return spread.sort((a, b) => b.rate - a.rate || compareText(a.id, b.id));
}
