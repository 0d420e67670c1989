import type { GitHub } from '../../github/client.ts';
import { NO_SLOT } from '../../model/change.ts';
import type { NightReport } from '../../model/night.ts';
import { findPriorities } from '../../scanners/history/priorities.ts';
import { analyse, type Analysis } from '../../scanners/scan.ts';
import { linkDependencies } from '../../workspace/dependencies.ts';
import type { Repository } from '../../workspace/git.ts';
import { withLock } from '../../workspace/lock.ts';
import { clearAbandonedWorktrees, withWorktree } from '../../workspace/worktree.ts';
import { withRepairs } from '../remediate/nightly.ts';
import { recordScore } from '../score/record.ts';
import { tendGaps } from './gap-step.ts';
import { changesOf, findingsOf, notesOn } from './night-report.ts';
import { isUnchanged, openNight, rememberNight, type Night } from './night.ts';
import { proposeRefactors } from './refactor-step.ts';
import { everyFinding } from './surviving.ts';

export interface NightlyOptions {
  /** Publishes through this client. Without it nothing leaves the machine. */
  github?: GitHub;
  /** Scans and verifies even when nothing has changed, and tries again what failed before. */
  force?: boolean;
  now?: Date;
  progress?(step: string): void;
  /** Called only on a night that scans: the time to install the repository's packages. */
  beforeScan?(): Promise<void>;
  /** Called only on a night that scans, while the scanned files are still on disk. */
  afterScan?(analysis: Analysis): Promise<void>;
}

/** Everything after the scan. `scan` is absent on an unchanged night; an incomplete one is acted on as little. */
async function finishNight(night: Night, scan: Analysis | undefined): Promise<NightReport> {
  const { state, outlet, base: commit, progress } = night;
  const standing = scan ? undefined : night.last;
  const analysis = scan?.result.complete ? scan : undefined;

  const priorities = analysis && (await findPriorities(analysis.project, everyFinding(analysis)));
  const scored = priorities && (await recordScore(state, analysis, { commit, priorities }));
  const refactoring =
    priorities && (await withRepairs(night, analysis, await proposeRefactors(night, analysis, priorities)));
  const gaps = await tendGaps(night, scan, { priorities, refactoring });
  const proposals = [...(gaps.lessons ? [gaps.lessons] : []), ...(refactoring?.proposals ?? [])];

  progress(night.github ? 'Publishing' : 'Writing branches');
  const confirmed = (standing?.branches ?? proposals).filter(({ verified }) => verified).map(({ branch }) => branch);
  const delivery = await outlet.deliver({ proposals, analysis, confirmed: new Set(confirmed) });
  const findings = findingsOf(night, scan?.result);
  const report: NightReport = {
    version: 1,
    commit,
    unchanged: !scan,
    published: night.github !== undefined,
    ...findings,
    diagnostics: [...findings.diagnostics, ...(await notesOn(night, refactoring))],
    change: scored?.change,
    ...changesOf(delivery, refactoring, standing),
    pulls: delivery.pulls,
    gaps: gaps.summary,
  };
  report.dashboard = await delivery.show(report);

  if (refactoring && report.score) {
    const { score, branches, waiting } = report;
    const full = waiting.some(({ reason }) => reason === NO_SLOT);
    const [wakeAt] = [refactoring.wakeAt, gaps.wakeAt].sort();
    await rememberNight(night, { ...refactoring, wakeAt, score, branches, waiting, full, outputs: delivery.outputs });
  }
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
    if (isUnchanged(night)) return finishNight(night, undefined);

    await options.beforeScan?.();
    return withWorktree(repository, night.base, async (checkout) => {
      progress('Preparing a worktree');
      await linkDependencies(repository, checkout);
      const scan = await analyse(checkout, { settings: night.settings, progress });
      await options.afterScan?.(scan);
      return finishNight(night, scan);
    });
  };
  return withLock(repository, 'run', run, () => progress('Waiting for another run on this repository to end'));
}
