import type { Proposal } from '../../model/change.ts';
import { sum } from '../../model/collections.ts';
import type { Diagnostic } from '../../model/finding.ts';
import type { BranchReport, NightReport } from '../../model/night.ts';
import type { ScanResult } from '../../model/scan-result.ts';
import type { Analysis } from '../../scanners/scan.ts';
import type { LastNight } from '../../store/last-night.ts';
import { openCache } from '../../workspace/cache.ts';
import { git } from '../../workspace/git.ts';
import { isShallow } from '../../workspace/history.ts';
import type { GapNight } from '../gaps/nightly.ts';
import type { RecordedScore } from '../score/record.ts';
import { inputsOf, type Night } from './night.ts';
import type { Delivery } from './outlet.ts';
import type { Refactoring } from './refactor-step.ts';

/** What each step of a night gave. */
interface Outcomes {
  scan: Analysis | undefined;
  /** On an unchanged night, the last run's results. */
  standing: LastNight | undefined;
  scored: RecordedScore | undefined;
  refactoring: Refactoring | undefined;
  gaps: GapNight;
  delivery: Delivery;
}

type Findings = Pick<NightReport, 'complete' | 'score' | 'findings' | 'accepted' | 'diagnostics'>;

/** Findings stay in this machine's cache: the state branch is published, and they may name secrets. */
function findingsOf(night: Night, scanned: ScanResult | undefined): Findings {
  const cache = openCache<ScanResult>(night.repository, 'nights');
  if (scanned?.complete) {
    cache.set(inputsOf(night), scanned);
    cache.save(1);
  }
  return scanned ?? cache.get(inputsOf(night)) ?? { complete: true, score: night.last?.score ?? null, diagnostics: [] };
}

function toBranchReport({ branch, commit, kind, title, verified, files, checks }: Proposal): BranchReport {
  const [added, removed] = [sum(files.map((file) => file.added)), sum(files.map((file) => file.removed))];
  return { branch, commit, kind, title, verified, files: files.length, added, removed, checks };
}

/** The night's branches and waiting changes: those just delivered, and on an unchanged night the last run's too. */
function changesOf({ delivery, refactoring, standing }: Outcomes): Pick<NightReport, 'branches' | 'waiting'> {
  const branches = [...(standing?.branches ?? []), ...delivery.made.map(toBranchReport)];
  const waiting = [...(standing?.waiting ?? refactoring?.waiting ?? []), ...delivery.waiting];
  return {
    branches: [...new Map(branches.map((branch) => [branch.branch, branch])).values()],
    waiting: [...new Map(waiting.map(({ kind, title, reason }) => [title + reason, { kind, title, reason }])).values()],
  };
}

/** What a user might not expect of this run. */
async function notesOn(night: Night, refactoring: Refactoring | undefined): Promise<Diagnostic[]> {
  const { repository, base, head } = night;
  const isDirty = (await git(repository.root, ['status', '--porcelain'])) !== '';
  const notes = [
    isDirty && 'Uncommitted work was not scanned. "entropy scan" reads the working tree.',
    base !== head && 'Your checkout is behind origin, so the newer commit on origin was scanned.',
    refactoring?.wakeAt !== undefined &&
      (await isShallow(repository.root)) &&
      'This clone is shallow, so old code may be taken for new and left to wait. Run "git fetch --unshallow".',
  ];
  return notes.filter((message) => message !== false).map((message) => ({ message }));
}

export async function reportNight(night: Night, outcomes: Outcomes): Promise<NightReport> {
  const { scan, scored, refactoring, gaps, delivery } = outcomes;
  const findings = findingsOf(night, scan?.result);
  return {
    version: 1,
    commit: night.base,
    unchanged: !scan,
    published: night.github !== undefined,
    ...findings,
    diagnostics: [...findings.diagnostics, ...(await notesOn(night, refactoring))],
    change: scored?.change,
    ...changesOf(outcomes),
    pulls: delivery.pulls,
    gaps: gaps.summary,
  };
}
