import path from 'node:path';
import { groupBy } from '../../../model/collections.ts';
import type { TestCase } from '../../../model/test-cases.ts';
import { readTestCases } from '../../../scanners/weakened-tests.ts';
import type { Repository } from '../../../workspace/git.ts';
import { blobTree } from '../../../workspace/tree.ts';

export interface CaseVersion {
  file: string;
  blob: string;
}

/** The tests in versions of case files, from one parsing process. A version that does not parse has no answer. */
export async function testsOfVersions(
  repository: Repository,
  versions: readonly CaseVersion[],
): Promise<(version: CaseVersion) => TestCase[] | undefined> {
  // A case is a test whatever its file is called.
  const nameOf = ({ file, blob }: CaseVersion): string => `${blob}.test${path.extname(file)}`;
  const tree = blobTree(repository, new Map(versions.map((version) => [nameOf(version), version.blob])));
  const { tests, unreadable } = await readTestCases(tree, [...tree.files.keys()]);
  const byName = groupBy(tests, ({ file }) => file);
  return (version) =>
    unreadable.includes(nameOf(version))
      ? undefined
      : (byName.get(nameOf(version)) ?? []).map((test) => ({ ...test, file: version.file }));
}

/** A test's own title, without those of its suites. */
export const titleOf = ({ name }: TestCase): string => name.split(' > ').at(-1)!;
