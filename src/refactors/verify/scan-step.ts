import type { Finding } from '../../model/finding.ts';
import { compareFindings } from '../../model/known-findings.ts';
import type { ScanResult } from '../../model/scan-result.ts';
import type { Analysis } from '../../scanners/scan.ts';
import { beyond, type Base, type Step, type Verdict } from './step.ts';
import type { Trial } from './trial.ts';

const NAME = 'The findings are gone, and no new one appears';

const keyOf = ({ file, shape }: Finding): string => `${file} ${shape}`;
const filesOf = (finding: Finding): string[] => [finding, ...(finding.related ?? [])].map(({ file }) => file);
const everyFinding = ({ findings, accepted }: ScanResult): Finding[] => [...findings, ...accepted];

/** Findings that should not be there. Like findings are counted, since removing one renumbers the others. */
function unexpected({ project, result }: Analysis, before: ScanResult, fixes: readonly Finding[]): Finding[] {
  const expected = beyond(everyFinding(before), fixes, keyOf);
  const moves = { exists: (file: string) => project.tree.files.has(file), renames: new Map() };
  const { added } = compareFindings(everyFinding(result), expected, moves);
  // A package whose last user goes was unused all along, and its removal is a change of another kind.
  const isUncovered = (finding: Finding): boolean =>
    finding.rule === 'dead/dependency' && !fixes.some((fix) => keyOf(fix) === keyOf(finding));
  return added.filter((finding) => !isUncovered(finding));
}

const failure = (note: string, suspects: string[]): Verdict => ({
  checks: [{ name: NAME, outcome: 'failed', note }],
  suspects,
});

export function scanStep(trial: Trial, base: Base): Step {
  let inWorktree: ScanResult | undefined;
  return async ({ tree, fixes }) => {
    trial.progress('Scanning the result');
    const after = await trial.scan(tree);
    const { result } = after;
    if (!result.complete) {
      const cause = result.diagnostics.find(({ blocking }) => blocking);
      return failure(`The scan is incomplete: ${cause?.message}`, cause?.file ? [cause.file] : []);
    }
    let problems = unexpected(after, inWorktree ?? base.result, fixes);
    // The base was scanned in another checkout, which may hold ignored files that this one lacks.
    if (problems.length > 0 && !inWorktree) {
      inWorktree = (await trial.scan(base.tree)).result;
      problems = unexpected(after, inWorktree, fixes);
    }
    const [first] = problems;
    if (!first) return { checks: [{ name: NAME, outcome: 'passed' }], score: result.score ?? undefined };
    // The note may be published, and an exposure finding may not.
    const note = first.rule.startsWith('exposure/')
      ? 'It leaves a finding.'
      : `It leaves ${first.rule} in ${first.file}.`;
    return failure(note, problems.flatMap(filesOf));
  };
}
