import { compareText, groupBy } from '../../model/collections.ts';
import { totalDebt } from '../../model/debt.ts';
import { isPublishable, type Finding } from '../../model/finding.ts';
import type { Hotspot, Priorities } from '../../model/priorities.ts';
import { DAY_SECONDS } from '../../model/time.ts';
import { commitTime, isSweep, readHistory, type Commit } from '../../workspace/history.ts';
import type { Project } from '../../workspace/project.ts';
import { findSpread } from './spread.ts';

/** Files by debt times the recent commits that edited them. */
function findHotspots(commits: readonly Commit[], findings: readonly Finding[]): Hotspot[] {
  const edits = groupBy(
    commits.filter((commit) => !isSweep(commit)).flatMap(({ edited }) => edited),
    (file) => file,
  );
  return [...groupBy(findings.filter(isPublishable), ({ file }) => file)]
    .map(([file, members]) => ({ file, debt: totalDebt(members), commits: edits.get(file)?.length ?? 0 }))
    .filter(({ debt, commits }) => debt * commits > 0)
    .sort((a, b) => b.debt * b.commits - a.debt * a.commits || compareText(a.file, b.file));
}

/**
 * Reads git's history for the patterns that spread and the hotspots. Give it active and accepted findings together,
 * while the project's checkout still exists. Time is counted back from HEAD, so the result depends on no clock.
 */
export async function findPriorities(
  { tree: { root }, settings }: Pick<Project, 'tree' | 'settings'>,
  findings: readonly Finding[],
): Promise<Priorities> {
  const until = await commitTime(root, 'HEAD');
  if (until === undefined || findings.length === 0) return { spread: [], hotspots: [] };
  const since = until - settings.score.recentDays * DAY_SECONDS;
  const commits = await readHistory(root, since);
  return {
    spread: await findSpread({ root, commits, since, until }, findings, settings.score.spreadFiles),
    hotspots: findHotspots(commits, findings),
  };
}
