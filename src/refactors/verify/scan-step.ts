import type { Finding } from '../../model/finding.ts';
import { compareFindings } from '../../model/known-findings.ts';
import { everyFinding, type ScanResult } from '../../model/scan-result.ts';
import type { Analysis } from '../../scanners/scan.ts';
import { beyond, type Base, type Candidate, type Step, type Verdict } from './step.ts';
import type { Trial } from './trial.ts';

const NAME = 'The findings are gone, and no new one appears';

const keyOf = ({ file, shape }: Finding): string => `${file} ${shape}`;
const filesOf = (finding: Finding): string[] => [finding, ...(finding.related ?? [])].map(({ file }) => file);

/** Whether a finding that the base did not report was there all along, and only shows now. */
function isUncovered(finding: Finding, { files, fixes }: Candidate): boolean {
  if (fixes.some((fix) => keyOf(fix) === keyOf(finding))) return false;
  // A package whose last user goes is the subject of a change of its own kind.
  if (finding.rule === 'dead/dependency') return true;
  // Copies regroup when one of them goes, but only new code can make a new one.
  const grown = files.filter(({ added, removed }) => added > removed + 1).map(({ file }) => file);
  return finding.rule.startsWith('duplicates/') && !filesOf(finding).some((file) => grown.includes(file));
}

/** Findings that should not be there. Like findings are counted, since removing one renumbers the others. */
function unexpected({ project, result }: Analysis, before: ScanResult, candidate: Candidate): Finding[] {
  const expected = beyond(everyFinding(before), candidate.fixes, keyOf);
  const moves = { exists: (file: string) => project.tree.files.has(file), renames: new Map() };
  const { added } = compareFindings(everyFinding(result), expected, moves);
  return added.filter((finding) => !isUncovered(finding, candidate));
}

const failure = (note: string, suspects: string[]): Verdict => ({
  checks: [{ name: NAME, outcome: 'failed', note }],
  suspects,
});

export function scanStep(trial: Trial, base: Base): Step {
  let inWorktree: ScanResult | undefined;
  return async (candidate) => {
    trial.progress('Scanning the result');
    const after = await trial.scan(candidate.tree);
    const { result } = after;
    if (!result.complete) {
      const cause = result.diagnostics.find(({ blocking }) => blocking);
      return failure(`The scan is incomplete: ${cause?.message}`, cause?.file ? [cause.file] : []);
    }
    let problems = unexpected(after, inWorktree ?? base.result, candidate);
    // The base was scanned in another checkout, which may hold ignored files that this one lacks.
    if (problems.length > 0 && !inWorktree) {
      inWorktree = (await trial.scan(base.tree)).result;
      problems = unexpected(after, inWorktree, candidate);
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
