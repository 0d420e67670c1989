import type { GitHub } from '../../github/client.ts';
import type { NightReport } from '../../model/night.ts';
import { everyFinding } from '../../model/scan-result.ts';
import { findPriorities } from '../../scanners/history/priorities.ts';
import { analyse, type Analysis } from '../../scanners/scan.ts';
import { withWorktreeToScan } from '../../workspace/dependencies.ts';
import type { Repository } from '../../workspace/git.ts';
import { withLock } from '../../workspace/lock.ts';
import { clearAbandonedWorktrees } from '../../workspace/worktree.ts';
import { withRepairs } from '../remediate/nightly.ts';
import { recordScore } from '../score/record.ts';
import { tendGaps } from './gap-step.ts';
import { reportNight } from './night-report.ts';
import { isUnchanged, openNight, rememberNight, type Night } from './night.ts';
import { proposeRefactors } from './refactor-step.ts';

export interface NightlyOptions {
  /** Publishes through this client. Without it nothing leaves the machine. */
  github?: GitHub;
  /** Scans and verifies even when nothing has changed, and tries again what failed before. */
  force?: boolean;
  now?: Date;
  progress?(step: string): void;
  /** Called only on a night that scans: the time to install the repository's packages. */
  beforeScan?(): Promise<void>;
  /** Called at the end of a night that scans, while the scanned files are still on disk. */
  afterScan?(analysis: Analysis): Promise<void>;
}

/** Scans the night's commit in a worktree that lasts as long as `work`. An unchanged night gets no scan. */
async function withScan(
  night: Night,
  { beforeScan, afterScan }: NightlyOptions,
  work: (scan: Analysis | undefined) => Promise<NightReport>,
): Promise<NightReport> {
  if (isUnchanged(night)) return work(undefined);
  const { repository, base, settings, progress } = night;
  await beforeScan?.();
  progress('Preparing a worktree');
  return withWorktreeToScan(repository, base, async (checkout) => {
    const scan = await analyse(checkout, { settings, progress });
    const report = await work(scan);
    await afterScan?.(scan);
    return report;
  });
}

/** The whole pipeline. Without a complete scan, only gaps, open pull requests and the dashboard are tended. */
async function runPipeline(night: Night, scan: Analysis | undefined): Promise<NightReport> {
  const analysis = scan?.result.complete ? scan : undefined;
  const priorities = analysis && (await findPriorities(analysis.project, everyFinding(analysis.result)));
  const scored = priorities && (await recordScore(night.state, analysis, { commit: night.base, priorities }));
  const refactors = priorities && (await proposeRefactors(night, analysis, priorities));
  const refactoring = refactors && (await withRepairs(night, analysis, refactors));
  const gaps = await tendGaps(night, scan, { priorities, refactoring });

  night.progress(night.github ? 'Publishing' : 'Writing branches');
  const proposals = [...(gaps.lessons ? [gaps.lessons] : []), ...(refactoring?.proposals ?? [])];
  const standing = scan ? undefined : night.last;
  const confirmed = (standing?.branches ?? proposals).filter(({ verified }) => verified).map(({ branch }) => branch);
  const delivery = await night.outlet.deliver({ proposals, analysis, confirmed: new Set(confirmed) });

  const report = await reportNight(night, { scan, standing, scored, refactoring, gaps, delivery });
  report.dashboard = await delivery.show(report);
  if (refactoring) await rememberNight(night, report, { ...refactoring, outputs: delivery.outputs }, gaps.wakeAt);
  return report;
}

/**
 * The nightly job, for the command line, Actions, the daemon and the fleet alike. It works in temporary worktrees,
 * and writes only `entropy/*` branches and `entropy-state`.
 */
export function runNightly(repository: Repository, options: NightlyOptions = {}): Promise<NightReport> {
  const { github, force = false, now, progress = () => {} } = options;
  const run = async (): Promise<NightReport> => {
    clearAbandonedWorktrees(repository);
    const opened = await openNight(repository, { github, now: now ?? new Date(), progress });
    const night = force ? { ...opened, last: undefined } : opened;
    return withScan(night, options, (scan) => runPipeline(night, scan));
  };
  return withLock(repository, 'run', run, () => progress('Waiting for another run on this repository to end'));
}
