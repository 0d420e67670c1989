import type { RestEndpointMethodTypes } from '@octokit/rest';
import { createOnce } from './api.ts';
import type { GitHub } from './client.ts';
import { unless } from './errors.ts';
import { fitTitle, markerLine, type Post } from './markers.ts';

export interface Issue extends Post {
  number: number;
  title: string;
  state: 'open' | 'closed';
  stateReason: string | undefined;
  labels: string[];
  assignees: string[];
  comments: number;
  createdAt: string;
  updatedAt: string;
  closedAt: string | undefined;
  /** GitHub lists pull requests among the issues. */
  isPull: boolean;
  mergedAt: string | undefined;
}

export interface IssueEvent {
  /** Such as `labeled`, `unlabeled`, `closed`, `reopened` and `assigned`. */
  event: string;
  actor: string | undefined;
  at: string;
  label: string | undefined;
  assignee: string | undefined;
  stateReason: string | undefined;
}

export interface IssueFilter {
  /** Default: all. */
  state?: 'open' | 'closed' | 'all';
  /** Separated by commas; an issue must have them all. */
  labels?: string;
  creator?: string;
  /** Updated at or after this time. */
  since?: string;
}

export interface IssueChanges {
  title?: string;
  body?: string;
  state?: 'open' | 'closed';
  stateReason?: 'completed' | 'not_planned' | 'duplicate' | 'reopened';
}

export function toIssue(data: RestEndpointMethodTypes['issues']['get']['response']['data']): Issue {
  return {
    number: data.number,
    url: data.html_url,
    author: data.user?.login,
    title: data.title,
    body: data.body ?? '',
    state: data.state === 'open' ? 'open' : 'closed',
    stateReason: data.state_reason ?? undefined,
    labels: data.labels.map((label) => (typeof label === 'string' ? label : (label.name ?? ''))),
    assignees: data.assignees?.map(({ login }) => login) ?? [],
    comments: data.comments,
    createdAt: data.created_at,
    updatedAt: data.updated_at,
    closedAt: data.closed_at ?? undefined,
    isPull: Boolean(data.pull_request),
    mergedAt: data.pull_request?.merged_at ?? undefined,
  };
}

/** Every page, oldest first: an issue opened meanwhile then shifts no page. */
export async function listIssuesAndPulls({ api, at }: GitHub, filter: IssueFilter): Promise<Issue[]> {
  const query = { ...at, state: 'all', ...filter, sort: 'created', direction: 'asc', per_page: 100 } as const;
  return (await api.paginate(api.issues.listForRepo, query)).map(toIssue);
}

export async function listIssues(github: GitHub, filter: IssueFilter): Promise<Issue[]> {
  return (await listIssuesAndPulls(github, filter)).filter((issue) => !issue.isPull);
}

export async function getIssue({ api, at }: GitHub, number: number): Promise<Issue | undefined> {
  const reply = await unless([404, 410], api.issues.get({ ...at, issue_number: number }));
  return reply && toIssue(reply.data);
}

/** `body` comes from `Marker.write`, with data that no other issue has: after a lost reply, that finds it again. */
export function createIssue(github: GitHub, issue: { title: string; body: string; labels?: string[] }): Promise<Issue> {
  const { api, at } = github;
  return createOnce(
    async () => toIssue((await api.issues.create({ ...at, ...issue, title: fitTitle(issue.title) })).data),
    async () => {
      const newest = await api.issues.listForRepo({ ...at, creator: await github.login(), per_page: 100 });
      return newest.data.map(toIssue).find(({ body }) => markerLine(body) === markerLine(issue.body));
    },
  );
}

/** Also takes a pull request's number. Labels are left to `addLabels` and `removeLabel`, which keep a person's. */
export async function updateIssue({ api, at }: GitHub, number: number, changes: IssueChanges): Promise<Issue> {
  const { title, body, state, stateReason } = changes;
  const fields = { title: title && fitTitle(title), body, state, state_reason: stateReason };
  return toIssue((await api.issues.update({ ...at, issue_number: number, ...fields })).data);
}

export async function addLabels({ api, at }: GitHub, number: number, labels: string[]): Promise<void> {
  if (labels.length > 0) await api.issues.addLabels({ ...at, issue_number: number, labels });
}

export async function removeLabel({ api, at }: GitHub, number: number, name: string): Promise<void> {
  await unless([404], api.issues.removeLabel({ ...at, issue_number: number, name }));
}

/** GitHub passes over logins that cannot be assigned. */
export async function addAssignees({ api, at }: GitHub, number: number, assignees: string[]): Promise<void> {
  if (assignees.length > 0) await api.issues.addAssignees({ ...at, issue_number: number, assignees });
}

/** Oldest first. */
export async function listIssueEvents({ api, at }: GitHub, number: number): Promise<IssueEvent[]> {
  const events = await api.paginate(api.issues.listEvents, { ...at, issue_number: number, per_page: 100 });
  return events.map((data) => ({
    event: data.event,
    actor: data.actor?.login,
    at: data.created_at,
    label: 'label' in data ? data.label.name : undefined,
    assignee: 'assignee' in data ? data.assignee?.login : undefined,
    stateReason: 'state_reason' in data && typeof data.state_reason === 'string' ? data.state_reason : undefined,
  }));
}
