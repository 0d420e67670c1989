import { tryGit } from './git.ts';
import { isSweep, sinceOption, type Commit } from './history.ts';

export interface LineRange {
  line: number;
  endLine?: number;
}

export type Author = Commit | 'earlier' | 'uncommitted';
export type Blame = (file: string, ranges: readonly LineRange[]) => Promise<Author[]>;

const MAX_SWEEPS = 300;
const MAX_RANGES = 100;

/**
 * Finds, for ranges of a checkout's file, the commit of `history` that wrote each. It sees through renames, white
 * space and sweeping commits. `since` must be that of `history`. A range gets `earlier` when it is older than all of
 * them, and `uncommitted` when it is newer.
 */
export function blamer(root: string, history: readonly Commit[], since?: number): Blame {
  const commits = new Map(history.map((commit) => [commit.id, commit]));
  const sweeps = history.filter(isSweep).slice(0, MAX_SWEEPS);
  const options = ['--incremental', '-w', '--no-textconv', '--no-ignore-revs-file', ...sinceOption(since)];
  options.push(...sweeps.map(({ id }) => `--ignore-rev=${id}`));
  return async (file, ranges) => {
    const limits = ranges.length > MAX_RANGES ? [] : ranges.map(({ line, endLine = line }) => `-L${line},${endLine}`);
    // Git refuses a file that it does not track.
    const output = (await tryGit(root, ['blame', ...options, ...limits, '--', file])) ?? '';
    const byLine: Author[] = [];
    for (const [, id = '', first, length] of output.matchAll(/^([0-9a-f]{40,}) \d+ (\d+) (\d+)$/gm)) {
      const author = commits.get(id) ?? (/^0+$/.test(id) ? 'uncommitted' : 'earlier');
      for (let offset = 0; offset < Number(length); offset++) byLine[Number(first) + offset] = author;
    }
    return ranges.map(({ line, endLine = line }) => middleOf(byLine.slice(line, endLine + 1)));
  };
}

export function ageOf(author: Author): number {
  if (author === 'earlier') return Number.MAX_SAFE_INTEGER;
  return author === 'uncommitted' ? -1 : author.age;
}

/** The median, so that neither an old closing brace nor a later touch-up decides a block's age. */
function middleOf(authors: Author[]): Author {
  return authors.sort((a, b) => ageOf(a) - ageOf(b))[Math.floor(authors.length / 2)] ?? 'uncommitted';
}
