import { createIssue, getIssue, listIssues, updateIssue, type Issue } from '../../github/issues.ts';
import { defineMarker, sameText } from '../../github/markers.ts';
import { renderDashboard, tickedBoxes, type DashboardInput } from '../../reports/night/dashboard.ts';
import { savePullLedger } from '../../store/pull-records.ts';
import { STATE_BRANCH } from '../../store/state-branch.ts';
import type { PullDesk } from './desk.ts';

const dashboardMarker = defineMarker('dashboard', {});

async function isWanted({ github, settings }: PullDesk): Promise<boolean> {
  return settings.dashboard && (await github.details()).hasIssues;
}

/** Our dashboard issue, by its recorded number or else among all of our issues. One that a person closed still counts. */
export async function findDashboard(desk: PullDesk, number: number | undefined): Promise<Issue | undefined> {
  if (!(await isWanted(desk))) return undefined;
  const login = await desk.github.login();
  const isDashboard = (issue: Issue): boolean => dashboardMarker.read(issue, login) !== undefined;
  const recorded = number === undefined ? undefined : await getIssue(desk.github, number);
  if (recorded && isDashboard(recorded)) return recorded;
  return (await listIssues(desk.github, { creator: login })).find(isDashboard);
}

/** Writes the dashboard if it would read differently, and returns its address. */
export async function updateDashboard(
  desk: PullDesk,
  known: Issue | undefined,
  input: Omit<DashboardInput, 'ticked' | 'stateUrl'>,
): Promise<string | undefined> {
  if (!(await isWanted(desk))) return undefined;
  const { github, state, settings } = desk;
  // Read again: a box may have been ticked, or the issue opened by another machine, while we verified.
  const current = await findDashboard(desk, known?.number);
  const ticked = tickedBoxes(current?.body ?? '');
  const text = renderDashboard({ ...input, ticked, stateUrl: `${github.url}/blob/${STATE_BRANCH}` });
  const body = dashboardMarker.write({}, text);
  if (current && !sameText(current.body, body)) await updateIssue(github, current.number, { body });
  const issue = current ?? (await createIssue(github, { title: 'Entropy dashboard', body, labels: settings.labels }));
  await savePullLedger(state, { dashboard: issue.number, pulls: [] });
  return issue.url;
}
