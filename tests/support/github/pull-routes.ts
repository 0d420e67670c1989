import { addIssue, editIssue, findIssue, issueReply, recordEvent, selectIssues, setState } from './issue-routes.ts';
import { orNotFound, Refusal, userReply } from './world.ts';
import type { Call, HostedRepository, Routes, StoredIssue, StoredPull } from './world.ts';

export type PullIssue = StoredIssue & { pull: StoredPull };

const isPull = (issue: StoredIssue): issue is PullIssue => issue.pull !== undefined;

export function branchesOf(repository: HostedRepository): Map<string, string> {
  const lines = repository.git('for-each-ref', '--format=%(refname:lstrip=2) %(objectname)', 'refs/heads');
  return new Map(lines.split('\n').map((line) => line.split(' ') as [string, string]));
}

function setHead(repository: HostedRepository, issue: PullIssue, commit: string) {
  issue.pull.head = commit;
  repository.git('update-ref', `refs/pull/${issue.number}/head`, commit);
}

/** An open pull request follows its branch, and closes when the branch is deleted. */
export function followBranches(actor: Pick<Call, 'world' | 'account' | 'repository'>): Map<string, string> {
  const branches = branchesOf(actor.repository);
  for (const issue of actor.repository.issues.filter(isPull).filter(({ state }) => state === 'open')) {
    const commit = branches.get(issue.pull.branch);
    if (!commit) setState(actor, issue, 'closed');
    else if (commit !== issue.pull.head) {
      setHead(actor.repository, issue, commit);
      issue.updatedAt = actor.world.now();
    }
  }
  return branches;
}

export function findPull(call: Call): PullIssue {
  followBranches(call);
  return orNotFound([findIssue(call)].find(isPull));
}

function pullReply(repository: HostedRepository, issue: PullIssue, branches = branchesOf(repository)) {
  const { pull } = issue;
  const side = (owner: string, ref: string, sha?: string) => ({
    ref,
    sha,
    label: `${owner}:${ref}`,
    user: userReply(owner),
    repo: { name: repository.name, full_name: `${owner}/${repository.name}`, owner: userReply(owner) },
  });
  return {
    ...issueReply(repository, issue),
    pull_request: undefined,
    draft: pull.draft,
    head: side(pull.fork ?? repository.owner, pull.branch, pull.head),
    base: side(repository.owner, pull.baseBranch, issue.closedAt ? pull.lastBase : branches.get(pull.baseBranch)),
    merged_at: pull.mergedAt ?? null,
    merge_commit_sha: pull.mergeCommit ?? null,
    requested_reviewers: pull.reviewers.filter((name) => !name.includes('/')).map(userReply),
  };
}

const STATUSES: Record<string, string> = { A: 'added', D: 'removed', M: 'modified', R: 'renamed', T: 'changed' };

function filesOf(repository: HostedRepository, { pull, closedAt }: PullIssue) {
  const range = `${closedAt ? pull.lastBase : pull.baseBranch}...${pull.head}`;
  const fields = repository.git('diff', '--name-status', '-M', '-z', range).split('\0').filter(Boolean);
  const files = [];
  while (fields.length > 0) {
    const status = STATUSES[fields.shift()![0]];
    files.push({
      status,
      previous_filename: status === 'renamed' ? fields.shift() : undefined,
      filename: fields.shift(),
    });
  }
  return files;
}

/** The merged tree, or nothing when they conflict. */
function mergedTree(repository: HostedRepository, { pull }: PullIssue): string | undefined {
  try {
    return repository.git('merge-tree', '--write-tree', pull.baseBranch, pull.head);
  } catch (error: any) {
    if (error.status === 1) return undefined;
    throw error;
  }
}

function detailedReply(repository: HostedRepository, issue: PullIssue) {
  const mergeable = issue.state === 'open' ? mergedTree(repository, issue) !== undefined : null;
  return {
    ...pullReply(repository, issue),
    merged: issue.pull.mergedAt !== undefined,
    mergeable,
    mergeable_state: issue.pull.mergeState ?? (mergeable ? 'clean' : 'dirty'),
    changed_files: filesOf(repository, issue).length,
  };
}

function create(call: Call) {
  const { repository, body } = call;
  const [branch, owner = repository.owner] = body.head.split(':').reverse();
  const branches = followBranches(call);
  const head = branches.get(branch);
  if (!head || !branches.has(body.base)) throw new Refusal(422, 'Validation Failed: head or base is invalid');
  if (repository.issues.some(({ state, pull }) => state === 'open' && pull?.branch === branch)) {
    throw new Refusal(422, `Validation Failed: A pull request already exists for ${owner}:${branch}.`);
  }
  if (repository.git('rev-list', `${body.base}..${head}`) === '') {
    throw new Refusal(422, `Validation Failed: No commits between ${body.base} and ${branch}`);
  }
  const fork = owner === repository.owner ? undefined : owner;
  const pull = { branch, baseBranch: body.base, head, draft: body.draft ?? false, fork, reviewers: [] };
  const issue = Object.assign(addIssue(call, body), { pull });
  setHead(repository, issue, head);
  return detailedReply(repository, issue);
}

function merge(call: Call) {
  const { repository, body = {} } = call;
  const issue = findPull(call);
  const { pull } = issue;
  if (body.sha && body.sha !== pull.head) throw new Refusal(409, 'Head branch was modified.');
  const tree = issue.state === 'open' && !pull.draft && pull.mergeState !== 'blocked' && mergedTree(repository, issue);
  if (!tree) throw new Refusal(405, 'Pull Request is not mergeable');
  const parents = ['-p', pull.baseBranch, ...((body.merge_method ?? 'merge') === 'merge' ? ['-p', pull.head] : [])];
  pull.mergeCommit = repository.git('commit-tree', tree, ...parents, '-m', `${issue.title} (#${issue.number})`);
  pull.mergedAt = call.world.now();
  recordEvent(call, issue, 'merged', { commit_id: pull.mergeCommit });
  setState(call, issue, 'closed');
  repository.git('update-ref', `refs/heads/${pull.baseBranch}`, pull.mergeCommit);
  for (const [, number] of issue.body.matchAll(/\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? #(\d+)/gi)) {
    const closed = repository.issues[Number(number) - 1];
    if (closed) setState(call, closed, 'closed');
  }
  return { sha: pull.mergeCommit, merged: true };
}

export const pullRoutes: Routes = {
  'pulls/list'(call) {
    const { repository, params } = call;
    const branches = followBranches(call);
    return selectIssues(call)
      .filter(isPull)
      .filter(({ pull }) => !params.head || params.head === `${pull.fork ?? repository.owner}:${pull.branch}`)
      .filter(({ pull }) => !params.base || params.base === pull.baseBranch)
      .map((issue) => pullReply(repository, issue, branches));
  },
  'pulls/get': (call) => detailedReply(call.repository, findPull(call)),
  'pulls/create': create,
  'pulls/update'(call) {
    editIssue(call);
    return detailedReply(call.repository, findPull(call));
  },
  'pulls/list-files': (call) => filesOf(call.repository, findPull(call)).slice(0, 3000),
  'pulls/request-reviewers'(call) {
    const issue = findPull(call);
    const { reviewers = [], team_reviewers: teams = [] } = call.body;
    const mayReview = (name: string) =>
      name !== issue.author && call.world.accounts.some(({ login }) => login === name);
    if (!reviewers.every(mayReview)) throw new Refusal(422, 'Reviews may only be requested from collaborators.');
    const named = [...reviewers, ...teams.map((team: string) => `${call.repository.owner}/${team}`)];
    issue.pull.reviewers = [...new Set([...issue.pull.reviewers, ...named])];
    return pullReply(call.repository, issue);
  },
  'pulls/merge': merge,
};
