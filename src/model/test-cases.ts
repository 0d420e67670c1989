import { groupBy } from './collections.ts';
import { count } from './words.ts';

export interface Assertion {
  /** A hash of its code, without layout or quotes. */
  hash: string;
  /** It passes for nearly any value, as `toBeDefined` does, or a `catch` hides its failure. */
  weak: boolean;
}

/** One test, or with an empty name, what its file asserts outside any test. */
export interface TestCase {
  file: string;
  /** Its title after those of its suites, joined by ` > `. */
  name: string;
  line: number;
  /** It does not run, or not always: by its own mark, its suite's, or another test's `only`. */
  skipped: boolean;
  /** The rows of its `each` table, where the code shows them. Otherwise 1. */
  rows: number;
  assertions: Assertion[];
}

export interface Weakening {
  kind: 'deleted' | 'skipped' | 'assertions-removed' | 'assertions-changed' | 'unreadable';
  /** The file as it is now, or as it was if the test is gone. */
  file: string;
  line: number;
  /** Absent when it concerns the whole file. */
  test?: string;
  message: string;
}

const assertionKey = (test: TestCase): string => test.assertions.map(({ hash }) => hash).join();

/** From the surest sign that two tests are the same one to the least sure. An empty key matches nothing. */
const IDENTITIES: ((test: TestCase) => string)[] = [
  (test) => `${test.file}\0${test.name}\0${assertionKey(test)}`,
  (test) => `${test.file}\0${test.name}`,
  (test) => assertionKey(test) && `${test.name}\0${assertionKey(test)}`,
  assertionKey,
  (test) => test.name,
  (test) => test.name && `${test.file}\0${test.name.split(' > ').at(-1)}`,
  ...[0, -1].map((end) => (test: TestCase) => assertionKey(test) && `${test.file}\0${test.assertions.at(end)!.hash}`),
];

/** Follows each earlier test through new titles and moves between files. */
function pairTests(before: readonly TestCase[], after: readonly TestCase[]): Map<TestCase, TestCase> {
  const pairs = new Map<TestCase, TestCase>();
  const free = new Set(after.toReversed());
  for (const identity of IDENTITIES) {
    const candidates = groupBy(free, identity);
    candidates.delete('');
    for (const old of before) {
      const now = pairs.has(old) ? undefined : candidates.get(identity(old))?.pop();
      if (now && free.delete(now)) pairs.set(old, now);
    }
  }
  return pairs;
}

const strong = (test: TestCase): Assertion[] => test.assertions.filter(({ weak }) => !weak);

function lossOf(old: TestCase, now: TestCase): [Weakening['kind'], string] | undefined {
  if (now.skipped) return ['skipped', 'no longer always runs'];
  if (now.rows < old.rows) return ['assertions-removed', `lost ${count(old.rows - now.rows, 'row')} of its table`];
  const fewer = old.assertions.length - now.assertions.length;
  if (fewer > 0) return ['assertions-removed', `lost ${fewer} of ${count(old.assertions.length, 'assertion')}`];
  const weaker = strong(old).length - strong(now).length;
  if (weaker > 0) return ['assertions-removed', `has ${count(weaker, 'weaker assertion')}`];
  const kept = new Set(now.assertions.map(({ hash }) => hash));
  const changed = strong(old).filter(({ hash }) => !kept.has(hash)).length;
  return changed > 0 ? ['assertions-changed', `has ${count(changed, 'changed assertion')}`] : undefined;
}

function weakening({ file, line, name }: TestCase, [kind, what]: [Weakening['kind'], string]): Weakening {
  if (!name) return { kind, file, line, message: `The code outside its tests ${what}.` };
  return { kind, file, line, test: name, message: `The test "${name}" ${what}.` };
}

/** What the tests that ran before no longer check. */
export function compareTests(before: readonly TestCase[], after: readonly TestCase[]): Weakening[] {
  const pairs = pairTests(before, after);
  return before.flatMap((old) => {
    if (old.skipped) return [];
    const now = pairs.get(old);
    if (!now) return [weakening(old, ['deleted', 'was deleted'])];
    const loss = lossOf(old, now);
    return loss ? [weakening(now, loss)] : [];
  });
}
