import { append } from '../collections.ts';
import type { Gap } from './gap.ts';

const FILLER = new Set('a an the of in on at to for is are was with when and or bug again regression'.split(' '));

/** The share of their words that two titles about one file need in common. */
const SIMILAR = 0.5;

/** Of the gaps about one path, only this many of the latest are compared. */
const MAX_COMPARED = 50;

function wordsOf({ title }: Gap): string[] {
  const words =
    title
      .toLowerCase()
      .replace(/^\s*\[[^\]]*\]/, '')
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return [...new Set(words.filter((word) => !FILLER.has(word)).map((word) => word.replace(/(?<=\w{3})s$/, '')))].sort();
}

function likeness(a: readonly string[], b: readonly string[]): number {
  const shared = a.filter((word) => b.includes(word)).length;
  return shared / (a.length + b.length - shared);
}

/**
 * For each gap, an earlier one about the same failure: the same words in the title or the same rule, or a shared path
 * and a like title. Takes the gaps oldest first.
 */
export function findEarlier(gaps: readonly Gap[]): Map<Gap, Gap> {
  const earlier = new Map<Gap, Gap>();
  const byKey = new Map<string, Gap>();
  const byPath = new Map<string, { gap: Gap; words: string[] }[]>();
  for (const gap of gaps) {
    const words = wordsOf(gap);
    const key = gap.source && 'key' in gap.source ? `${gap.source.kind}:${gap.source.key}` : words.join(' ');
    // The titles that we write are alike whatever they are about.
    const paths = gap.source ? [] : gap.paths;
    const nearby = paths.flatMap((path) => byPath.get(path)?.slice(-MAX_COMPARED) ?? []);
    const match = byKey.get(key) ?? nearby.findLast((other) => likeness(words, other.words) >= SIMILAR)?.gap;
    if (match && key) earlier.set(gap, match);
    if (byKey.get(key)?.state !== 'open') byKey.set(key, gap);
    for (const path of paths) append(byPath, path, { gap, words });
  }
  return earlier;
}
