import { append, groupBy } from './collections.ts';
import type { Finding, Place } from './finding.ts';
import { matchFindings } from './fingerprint.ts';
import type { LintResult } from './scan-result.ts';

type Member = Pick<Place, 'file' | 'symbol'>;

/** What must be remembered of a finding to know it again. */
export interface KnownFinding extends Pick<Finding, 'rule' | 'file' | 'symbol' | 'fingerprint' | 'shape'> {
  related?: Member[];
}

export interface Moves {
  exists(file: string): boolean;
  /** New paths by old ones. Undefined when history cannot say, as in a shallow clone. */
  renames: ReadonlyMap<string, string> | undefined;
}

export interface Comparison {
  added: Finding[];
  kept: Finding[];
  gone: KnownFinding[];
}

const isCycle = ({ rule }: KnownFinding): boolean => rule === 'layers/cycle';

/** A cycle or a family of copies is about all of its places, and may be reported at any of them. */
export const isGroup = (finding: KnownFinding): boolean => isCycle(finding) || finding.rule.startsWith('duplicates/');

const membersOf = (finding: KnownFinding): Member[] => [finding, ...(finding.related ?? [])];

/** A group is the same until it gains a member. It may shrink, split, move or be edited. */
function isSameGroup(now: KnownFinding, before: KnownFinding, { exists, renames }: Moves): boolean {
  const [members, earlier] = [membersOf(now), membersOf(before)];
  if (isCycle(now) !== isCycle(before) || members.length > earlier.length) return false;
  if (!isCycle(now) && now.shape === before.shape) return true;
  const names = new Set(earlier.map(({ file, symbol }) => `${renames?.get(file) ?? file}\0${symbol}`));
  const strangers = members.filter(({ file, symbol }) => !names.has(`${file}\0${symbol}`)).length;
  const lost = earlier.filter(({ file }) => !exists(renames?.get(file) ?? file)).length;
  return strangers <= lost && strangers < members.length;
}

function compareGroups(now: Finding[], before: KnownFinding[], moves: Moves): Omit<Comparison, 'kept'> {
  const byClue = groupBy(
    before.filter((old) => !isCycle(old)),
    ({ shape }) => shape,
  );
  for (const old of before)
    for (const { file } of membersOf(old)) append(byClue, moves.renames?.get(file) ?? file, old);
  const unmatched = new Set(before);
  const added = now.filter((finding) => {
    const clues = [finding.shape, ...membersOf(finding).map(({ file }) => file)];
    const candidates = [...new Set(clues.flatMap((clue) => byClue.get(clue) ?? []))];
    const matches = candidates.filter(
      (old) => (isCycle(old) || unmatched.has(old)) && isSameGroup(finding, old, moves),
    );
    const old = matches.find(({ fingerprint }) => fingerprint === finding.fingerprint) ?? matches[0];
    if (old) unmatched.delete(old);
    return !old;
  });
  return { added, gone: [...unmatched] };
}

/** Each earlier finding answers for one of today's at most, so a new fault cannot hide behind one that was fixed. */
function compareSingles(now: Finding[], before: KnownFinding[], { exists, renames }: Moves): Omit<Comparison, 'kept'> {
  const unmoved = matchFindings(now, before, () => true);
  const waiting = groupBy(unmoved.gone, ({ shape, file }) => `${shape} ${renames?.get(file) ?? file}`);
  const unexplained = unmoved.added.filter(({ shape, file }) => !waiting.get(`${shape} ${file}`)?.pop());
  // Git misses a move that rewrote the file. Without a symbol, though, a shape says too little to overrule git.
  const left = [...waiting.values()].flat();
  const mayHaveMoved = (old: KnownFinding): boolean => old.symbol !== undefined || !renames;
  const { added, gone } = matchFindings(unexplained, left.filter(mayHaveMoved), (file) =>
    exists(renames?.get(file) ?? file),
  );
  return { added, gone: [...gone, ...left.filter((old) => !mayHaveMoved(old))] };
}

/** Tells today's new findings from those known before, through moved lines and renamed files. */
export function compareFindings(now: readonly Finding[], before: readonly KnownFinding[], moves: Moves): Comparison {
  const isSingle = (finding: KnownFinding): boolean => !isGroup(finding);
  const groups = compareGroups(now.filter(isGroup), before.filter(isGroup), moves);
  const singles = compareSingles(now.filter(isSingle), before.filter(isSingle), moves);
  const added = new Set([...groups.added, ...singles.added]);
  return {
    added: now.filter((finding) => added.has(finding)),
    kept: now.filter((finding) => !added.has(finding)),
    gone: [...groups.gone, ...singles.gone],
  };
}

/** Moves findings of a result to its accepted ones. */
export function accepting<Result extends LintResult>(
  result: Result,
  findings: readonly Finding[],
  acceptedBy: 'baseline' | 'base',
): Result {
  const known = new Set(findings);
  return {
    ...result,
    findings: result.findings.filter((finding) => !known.has(finding)),
    accepted: [...result.accepted, ...findings.map((finding) => ({ ...finding, acceptedBy }))],
  };
}
