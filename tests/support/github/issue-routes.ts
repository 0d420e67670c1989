import { orNotFound, Refusal, userReply } from './world.ts';
import type { Call, HostedRepository, Routes, StoredIssue } from './world.ts';

type Actor = Pick<Call, 'world' | 'account' | 'repository'>;

export const findIssue = ({ repository, params }: Call) =>
  orNotFound(repository.issues[(params.issue_number ?? params.pull_number) - 1]);

const pageOf = (repository: HostedRepository, issue: StoredIssue) =>
  `${repository.url}/${issue.pull ? 'pull' : 'issues'}/${issue.number}`;

const sameName = (a: string) => (b: string) => a.toLowerCase() === b.toLowerCase();

export const issueReply = (repository: HostedRepository, issue: StoredIssue) => ({
  number: issue.number,
  node_id: `node-${repository.fullName}-${issue.number}`,
  html_url: pageOf(repository, issue),
  user: userReply(issue.author),
  title: issue.title,
  body: issue.body || null,
  state: issue.state,
  state_reason: issue.stateReason,
  labels: issue.labels.map((name) => ({ name, archived_at: null })),
  assignees: issue.assignees.map(userReply),
  comments: issue.comments.length,
  created_at: issue.createdAt,
  updated_at: issue.updatedAt,
  closed_at: issue.closedAt,
  pull_request: issue.pull && { merged_at: issue.pull.mergedAt ?? null },
});

const commentReply = (repository: HostedRepository, issue: StoredIssue, comment: StoredIssue['comments'][number]) => ({
  id: comment.id,
  html_url: `${pageOf(repository, issue)}#issuecomment-${comment.id}`,
  user: userReply(comment.author),
  body: comment.body,
  created_at: comment.createdAt,
  updated_at: comment.updatedAt,
});

function checkSizes({ title = '', body = '' }) {
  if ([...title].length > 256)
    throw new Refusal(422, 'Validation Failed: title is too long (maximum is 256 characters)');
  if ([...(body ?? '')].length > 65_536) {
    throw new Refusal(422, 'Validation Failed: body is too long (maximum is 65536 characters)');
  }
}

export function recordEvent({ world, account }: Actor, issue: StoredIssue, event: string, details = {}) {
  issue.updatedAt = world.now();
  issue.events.push({ id: world.nextId(), event, actor: account.login, at: issue.updatedAt, ...details });
}

function setLabels(actor: Actor, issue: StoredIssue, labels: string[]) {
  if (!actor.account.canPush) return;
  const note = (event: string, name: string) => recordEvent(actor, issue, event, { label: { name, color: 'ededed' } });
  for (const name of issue.labels.filter((old) => !labels.some(sameName(old)))) note('unlabeled', name);
  issue.labels = issue.labels.filter((old) => labels.some(sameName(old)));
  for (const name of labels) {
    if (issue.labels.some(sameName(name))) continue;
    issue.labels.push(name);
    note('labeled', name);
  }
}

function setAssignees(actor: Actor, issue: StoredIssue, logins: string[]) {
  if (!actor.account.canPush) return;
  const known = actor.world.accounts.map(({ login }) => login).filter((login) => logins.some(sameName(login)));
  const note = (event: string, login: string) =>
    recordEvent(actor, issue, event, { assignee: userReply(login), assigner: userReply(actor.account.login) });
  for (const login of issue.assignees.filter((old) => !known.includes(old))) note('unassigned', login);
  for (const login of known.filter((added) => !issue.assignees.includes(added))) note('assigned', login);
  issue.assignees = known;
}

/** The reason is ignored unless the state changes. */
export function setState(actor: Actor, issue: StoredIssue, state: StoredIssue['state'], reason?: string) {
  if (state === issue.state) return;
  issue.state = state;
  issue.stateReason = issue.pull ? null : state === 'open' ? 'reopened' : (reason ?? 'completed');
  issue.closedAt = state === 'closed' ? actor.world.now() : null;
  if (issue.pull) issue.pull.lastBase = actor.repository.git('rev-parse', issue.pull.baseBranch);
  recordEvent(actor, issue, state === 'closed' ? 'closed' : 'reopened', { state_reason: issue.stateReason });
}

export function addIssue(actor: Actor, fields: { title: string; body?: string; labels?: string[] }): StoredIssue {
  checkSizes(fields);
  const now = actor.world.now();
  const issue: StoredIssue = {
    number: actor.repository.issues.length + 1,
    author: actor.account.login,
    title: fields.title,
    body: fields.body ?? '',
    state: 'open',
    stateReason: null,
    labels: [],
    assignees: [],
    createdAt: now,
    updatedAt: now,
    closedAt: null,
    comments: [],
    events: [],
  };
  actor.repository.issues.push(issue);
  setLabels(actor, issue, fields.labels ?? []);
  return issue;
}

export function editIssue(call: Call): StoredIssue {
  const { title, body, state, state_reason: reason, labels, assignees } = call.body;
  const issue = findIssue(call);
  checkSizes(call.body);
  Object.assign(issue, { title: title ?? issue.title, body: body ?? issue.body, updatedAt: call.world.now() });
  if (labels) setLabels(call, issue, labels);
  if (assignees) setAssignees(call, issue, assignees);
  if (state) setState(call, issue, state, reason);
  return issue;
}

/** Open ones, newest first, unless asked otherwise. */
export function selectIssues({ repository, params }: Call): StoredIssue[] {
  const { state = 'open', sort = 'created', direction = 'desc', labels, creator, since } = params;
  const time = (issue: StoredIssue) => Date.parse(sort === 'updated' ? issue.updatedAt : issue.createdAt);
  const chosen = repository.issues
    .filter((issue) => state === 'all' || issue.state === state)
    .filter((issue) => !labels || labels.split(',').every((name: string) => issue.labels.some(sameName(name))))
    .filter((issue) => !creator || sameName(creator)(issue.author))
    .filter((issue) => !since || Date.parse(issue.updatedAt) >= Date.parse(since))
    .sort((a, b) => time(a) - time(b));
  return direction === 'desc' ? chosen.reverse() : chosen;
}

/** Changes the issue that a call names, and replies with it. */
const changing = (change: (call: Call, issue: StoredIssue) => void) => (call: Call) => {
  change(call, findIssue(call));
  return issueReply(call.repository, findIssue(call));
};

export const issueRoutes: Routes = {
  'issues/list-for-repo': (call) => selectIssues(call).map((issue) => issueReply(call.repository, issue)),
  'issues/get': (call) => issueReply(call.repository, findIssue(call)),
  'issues/create'(call) {
    if (call.repository.settings.has_issues === false) throw new Refusal(410, 'Issues are disabled for this repo');
    const issue = addIssue(call, call.body);
    setAssignees(call, issue, call.body.assignees ?? []);
    return issueReply(call.repository, issue);
  },
  'issues/update': changing(editIssue),
  'issues/add-labels': (call) =>
    changing((_, issue) => setLabels(call, issue, [...issue.labels, ...call.body.labels]))(call).labels,
  'issues/remove-label'(call) {
    const issue = findIssue(call);
    const label = orNotFound(issue.labels.find(sameName(call.params.name)));
    setLabels(call, issue, issue.labels.toSpliced(issue.labels.indexOf(label), 1));
    return issueReply(call.repository, issue).labels;
  },
  'issues/add-assignees': changing((call, issue) =>
    setAssignees(call, issue, [...issue.assignees, ...call.body.assignees]),
  ),
  'issues/remove-assignees': changing((call, issue) => {
    const remaining = issue.assignees.filter((login) => !call.body.assignees.some(sameName(login)));
    setAssignees(call, issue, remaining);
  }),
  'issues/list-events': (call) =>
    findIssue(call).events.map(({ actor, at, ...rest }) => ({ ...rest, actor: userReply(actor), created_at: at })),
  'issues/list-comments': (call) =>
    findIssue(call).comments.map((comment) => commentReply(call.repository, findIssue(call), comment)),
  'issues/create-comment'(call) {
    const { world, account, body } = call;
    const issue = findIssue(call);
    checkSizes(body);
    const now = (issue.updatedAt = world.now());
    const comment = { id: world.nextId(), author: account.login, body: body.body, createdAt: now, updatedAt: now };
    issue.comments.push(comment);
    return commentReply(call.repository, issue, comment);
  },
  'issues/update-comment'({ world, repository, params, body }) {
    const isWanted = ({ id }: { id: number }) => id === params.comment_id;
    const issue = orNotFound(repository.issues.find(({ comments }) => comments.some(isWanted)));
    checkSizes(body);
    const comment = Object.assign(issue.comments.find(isWanted)!, { body: body.body, updatedAt: world.now() });
    return commentReply(repository, issue, comment);
  },
};
