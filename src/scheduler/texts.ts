import { count } from '../model/words.ts';
import { printable } from '../reports/printable.ts';
import { textTable } from '../reports/text-table.ts';
import type { Entry } from './plan.ts';
import type { FailedJob, RepositoryStatus } from './status.ts';
import { nextRun } from './timetable.ts';

const MOST_JOBS_SHOWN = 40;

/** `2027-01-05 03:17:00`: the Swedish format is the ISO one with a space. */
const clockTime = (time: number | string, timeZone = 'UTC'): string =>
  new Date(time).toLocaleString('sv-SE', { timeZone });

export function nextRunsText(entries: readonly Entry[], now: number): string {
  const rows = entries.slice(0, MOST_JOBS_SHOWN).map(({ job, timetable }) => {
    const next = nextRun(timetable, now);
    const times = [next, nextRun(timetable, next)].map((time) => clockTime(time, timetable.timezone));
    return [job.target.name, job.kind, timetable.cron, ...times, timetable.timezone];
  });
  const hidden = entries.length - rows.length;
  return [
    textTable(['Repository', 'Job', 'Schedule', 'Next run', 'Then', 'Time zone'], rows),
    ...(hidden > 0 ? [`And ${count(hidden, 'more job')}. "entropy fleet status" lists them all.`] : []),
    ...(entries.some(({ job }) => job.policy.publish) ? [] : ['Nothing is pushed or posted without --publish.']),
  ].join('\n');
}

export function statusText(repositories: readonly RepositoryStatus[]): string {
  if (repositories.length === 0)
    return 'Nothing is scheduled here. For a fleet, give --redis URL; for a daemon, its --data-dir.';
  const time = (iso: string | null | undefined): string => (iso ? clockTime(iso) : '-');
  const rows = repositories.map(({ repository, score, breachedGaps, nightly, triage }) => [
    repository,
    time(nightly?.lastRun),
    nightly?.outcome ?? '-',
    score ? `${score.value} ${score.grade}` : '-',
    String(breachedGaps ?? '-'),
    triage?.outcome ?? '-',
    time(nightly?.nextRun),
  ]);
  const table = textTable(
    ['Repository', 'Last run (UTC)', 'Outcome', 'Score', 'Breached gaps', 'Triage', 'Next run (UTC)'],
    rows,
  );
  const failing = repositories.filter(
    ({ nightly, triage }) => nightly?.outcome === 'failed' || triage?.outcome === 'failed',
  );
  return failing.length === 0
    ? table
    : `${table}\n\n${count(failing.length, 'repository', 'repositories')} failed. "entropy fleet failed" says why.`;
}

export function failuresText(jobs: readonly FailedJob[]): string {
  if (jobs.length === 0) return 'No failed jobs.';
  const blocks = jobs.map(({ repository, kind, failedAt, attempts, error }) => {
    const heading = `${repository}: ${kind} failed at ${clockTime(failedAt)} UTC after ${count(attempts, 'attempt')}`;
    return [heading, ...error.split('\n').map((line) => `  ${line}`)].map(printable).join('\n');
  });
  return [...blocks, 'Once the cause is gone, run "entropy fleet retry REPO" or "entropy fleet retry --all".'].join(
    '\n\n',
  );
}
