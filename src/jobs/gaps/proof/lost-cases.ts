import path from 'node:path';
import { groupBy, memoize } from '../../../model/collections.ts';
import type { Gap } from '../../../model/gaps/gap.ts';
import type { Proof } from '../../../model/gaps/ticket.ts';
import { compareTests, type TestCase } from '../../../model/test-cases.ts';
import { ruleSetOf, type RuleSet } from '../../../scanners/rule-set.ts';
import { readTestCases } from '../../../scanners/weakened-tests.ts';
import { git } from '../../../workspace/git.ts';
import { nameOf } from '../../../workspace/paths.ts';
import { isTestFile } from '../../../workspace/roles.ts';
import { loadSettings } from '../../../workspace/settings.ts';
import { testsOfVersions, titleOf, type CaseVersion } from './case-tests.ts';
import type { GapDesk } from '../desk.ts';

type ProvenGap = Gap & { proof: Proof };

export function isSwitchedOff(ruleSet: RuleSet, rule: string): boolean {
  return !ruleSet.isKnown(rule) || ruleSet.severityOf(rule) === 'off';
}

/** A case may be renamed, but not to something like `cart.test.ts.off`, which no runner picks up. */
function runsAlike(before: string, now: string): boolean {
  return path.extname(before) === path.extname(now) && (isTestFile(now) || !isTestFile(before));
}

/** A case proven on a branch that has not been merged, or not fetched, is not lost. */
async function wasInHistory({ repository, head }: GapDesk, { blob, file }: Proof): Promise<boolean> {
  const search = ['log', '-1', '--format=%H', '--no-patch', '--full-history', `--find-object=${blob}`];
  return (await git(repository.root, ['--literal-pathspecs', ...search, head, '--', file])) !== '';
}

async function withKnownBlobs({ repository }: GapDesk, gaps: ProvenGap[]): Promise<ProvenGap[]> {
  const input = gaps.map(({ proof }) => `${proof.blob}\n`).join('');
  const answers = (await git(repository.root, ['cat-file', '--batch-check'], { input })).split('\n');
  return gaps.filter((_, index) => !answers[index]!.endsWith(' missing'));
}

function lossAmong(proof: Proof, before: TestCase[], after: TestCase[]): string | undefined {
  // If the file could not be read when it was proven, any of its tests may be the case.
  const isCase = (name = ''): boolean => proof.tests.length === 0 || proof.tests.includes(name);
  const isEmptied = (name = ''): boolean => after.some((test) => test.name === name && test.assertions.length === 0);
  const loss = compareTests(before, after).find(
    ({ kind, test }) =>
      isCase(test) && (kind === 'deleted' || kind === 'skipped' || (kind === 'assertions-removed' && isEmptied(test))),
  );
  return loss && `${loss.file}: ${loss.message}`;
}

/** Follows a case's tests through new titles and into other files. */
async function lostTests(desk: GapDesk, gaps: ProvenGap[]): Promise<(proof: Proof) => Promise<string | undefined>> {
  const { tree } = desk;
  const current = ({ file }: Proof): CaseVersion[] =>
    tree.files.has(file) ? [{ file, blob: tree.files.get(file)!.hash }] : [];
  const testsOf = await testsOfVersions(
    tree,
    gaps.flatMap(({ proof }) => [proof, ...current(proof)]),
  );
  const allTests = memoize<void, Promise<TestCase[]>>(
    async () => (await readTestCases(tree, [...tree.files.keys()].filter(isTestFile))).tests,
  );
  return async (proof) => {
    const [version] = current(proof);
    const [before, here] = [testsOf(proof), version ? testsOf(version) : []];
    if (!before?.length) return version ? undefined : `${proof.file} was deleted.`;
    if (!here || !lossAmong(proof, before, here)) return undefined;
    const titles = new Set(before.map(titleOf));
    const moved = (await allTests()).filter(
      (test) =>
        test.file !== proof.file && (test.name ? titles.has(titleOf(test)) : nameOf(test.file) === nameOf(proof.file)),
    );
    // A namesake elsewhere may be another test; one that asserts the same is this one.
    const asserted = new Set(before.flatMap(({ assertions }) => assertions.map(({ hash }) => hash)));
    const same = moved.filter(({ assertions }) => assertions.some(({ hash }) => asserted.has(hash)));
    const loss = lossAmong(proof, before, [...here, ...same]);
    return loss && !version && same.length === 0 ? `${proof.file} was deleted.` : loss;
  };
}

/** The closed gaps whose case HEAD has deleted, skipped or switched off, each with a sentence that says which. */
export async function findLostCases(desk: GapDesk, gaps: readonly Gap[]): Promise<Map<Gap, string>> {
  const filesWith = groupBy(desk.tree.files, ([, { hash }]) => hash);
  const isIntact = ({ blob, file }: Proof): boolean =>
    filesWith.get(blob)?.some(([now]) => runsAlike(file, now)) ?? false;
  const changed = gaps.filter((gap): gap is ProvenGap => gap.state === 'closed' && !!gap.proof && !isIntact(gap.proof));
  const lost = new Map<Gap, string>();
  if (changed.length === 0) return lost;
  const suspects = await withKnownBlobs(desk, changed);
  const [ruleSet, lostTest] = await Promise.all([loadSettings(desk.tree).then(ruleSetOf), lostTests(desk, suspects)]);
  for (const gap of suspects) {
    const rule = gap.proof.rules.find((id) => isSwitchedOff(ruleSet, id));
    const loss = rule ? `The rule ${rule} was removed or switched off.` : await lostTest(gap.proof);
    if (loss && (await wasInHistory(desk, gap.proof))) lost.set(gap, loss);
  }
  return lost;
}
