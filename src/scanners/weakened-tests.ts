import { groupBy } from '../model/collections.ts';
import { compareTests, type TestCase, type Weakening } from '../model/test-cases.ts';
import { count } from '../model/words.ts';
import { askOnce } from '../workspace/child.ts';
import { isCode } from '../workspace/paths.ts';
import { roleByContent } from '../workspace/roles.ts';
import { filesNotIn, readTexts, type Tree } from '../workspace/tree.ts';

const PARSE_SECONDS = 60;

/** Tests that we cannot read, in other languages or as snapshots. We see only that they are gone. */
const FOREIGN_TEST =
  /(^|\/)test_[^/]+\.py$|_(test|spec)\.(py|go|rb|exs|rs)$|Tests?\.(java|kt|cs|php|swift)$|\.(snap|feature|bats)$/;

/** Halves the files until those that stop the parser stand alone. */
async function parseTests(cwd: string, texts: [string, string][], unreadable: string[]): Promise<TestCase[]> {
  if (texts.length === 0) return [];
  try {
    return await askOnce('test-cases', new Map(texts), { cwd, timeoutSeconds: PARSE_SECONDS });
  } catch {
    if (texts.length === 1) unreadable.push(texts[0]![0]);
    const halves = texts.length === 1 ? [] : [texts.slice(0, texts.length >> 1), texts.slice(texts.length >> 1)];
    const tests: TestCase[][] = [];
    for (const half of halves) tests.push(await parseTests(cwd, half, unreadable));
    return tests.flat();
  }
}

/** The tests in those of `files` that are test files, and the test files that do not parse. Runs none of their code. */
export async function readTestCases(
  tree: Tree,
  files: readonly string[],
): Promise<{ tests: TestCase[]; unreadable: string[] }> {
  const texts = [...(await readTexts(tree, files.filter(isCode)))];
  const unreadable: string[] = [];
  const ofTests = texts.filter(([file, text]) => roleByContent(file, text) === 'test');
  return { tests: await parseTests(tree.root, ofTests, unreadable), unreadable };
}

/** One entry for a deleted file, not one for each of its tests. */
function byDeletedFile(file: string, lost: Weakening[]): Weakening {
  return { kind: 'deleted', file, line: 1, message: `The file was deleted, with ${count(lost.length, 'test')}.` };
}

/** What the tests of `before` check and those of `after` do not, among the files that differ or among `only`. */
export async function findWeakenedTests(before: Tree, after: Tree, only?: readonly string[]): Promise<Weakening[]> {
  const earlier = filesNotIn(before, after).filter((file) => only?.includes(file) ?? true);
  const later = filesNotIn(after, before);
  const [old, now] = await Promise.all([readTestCases(before, earlier), readTestCases(after, later)]);

  const broken = now.unreadable.filter((file) => old.tests.some((test) => test.file === file));
  const comparable = old.tests.filter(({ file }) => !broken.includes(file));
  const lost = [...groupBy(compareTests(comparable, now.tests), ({ file }) => file)];
  const moved = new Set(later.map((file) => after.files.get(file)!.hash));
  const foreign = earlier.filter(
    (file) => FOREIGN_TEST.test(file) && !after.files.has(file) && !moved.has(before.files.get(file)!.hash),
  );
  return [
    ...lost.flatMap(([file, found]) => (after.files.has(file) ? found : [byDeletedFile(file, found)])),
    ...broken.map((file) => ({ kind: 'unreadable' as const, file, line: 1, message: 'The file no longer parses.' })),
    ...foreign.map((file) => ({ kind: 'deleted' as const, file, line: 1, message: 'The file was deleted.' })),
  ];
}
