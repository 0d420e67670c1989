import type { RestEndpointMethodTypes } from '@octokit/rest';
import { createOnce } from './api.ts';
import type { GitHub } from './client.ts';
import { unless } from './errors.ts';
import { fitTitle, type Post } from './markers.ts';

type Pulls = RestEndpointMethodTypes['pulls'];

export interface Pull extends Post {
  number: number;
  nodeId: string;
  title: string;
  state: 'open' | 'closed';
  draft: boolean;
  authorIsBot: boolean;
  labels: string[];
  branch: string;
  head: string;
  /** The branch is in another repository, or in one that was deleted. */
  fromFork: boolean;
  baseBranch: string;
  base: string;
  createdAt: string;
  updatedAt: string;
  mergedAt: string | undefined;
  /** Only once merged. */
  mergeCommit: string | undefined;
}

export interface PullDetails extends Pull {
  changedFiles: number;
  /** Undefined while GitHub is still working it out. */
  mergeable: boolean | undefined;
  /** `clean` when nothing stands in the way and no check is failing or pending. */
  mergeState: string;
}

export interface PullFile {
  file: string;
  /** Its name before a rename. */
  previous: string | undefined;
}

export function toPull(data: Pulls['list']['response']['data'][number] | Pulls['get']['response']['data']): Pull {
  return {
    number: data.number,
    nodeId: data.node_id,
    url: data.html_url,
    author: data.user?.login,
    authorIsBot: data.user?.type === 'Bot',
    title: data.title,
    body: data.body ?? '',
    state: data.state === 'open' ? 'open' : 'closed',
    draft: data.draft ?? false,
    labels: data.labels.map(({ name }) => name),
    branch: data.head.ref,
    head: data.head.sha,
    fromFork: data.head.repo?.full_name !== data.base.repo.full_name,
    baseBranch: data.base.ref,
    base: data.base.sha,
    createdAt: data.created_at,
    updatedAt: data.updated_at,
    mergedAt: data.merged_at ?? undefined,
    mergeCommit: (data.merged_at && data.merge_commit_sha) || undefined,
  };
}

/** Oldest first. */
export async function listOpenPulls({ api, at }: GitHub): Promise<Pull[]> {
  return (await api.paginate(api.pulls.list, { ...at, state: 'open', direction: 'asc', per_page: 100 })).map(toPull);
}

/** The pull requests from one of the repository's own branches, newest first. */
async function listPullsFrom(github: GitHub, branch: string, state: 'open' | 'all'): Promise<Pull[]> {
  // The filter needs the owner's present name, which origin lacks after a transfer.
  const head = `${(await github.details()).fullName.split('/')[0]}:${branch}`;
  return (await github.api.paginate(github.api.pulls.list, { ...github.at, head, state, per_page: 100 })).map(toPull);
}

export async function getPull({ api, at }: GitHub, number: number): Promise<PullDetails | undefined> {
  const data = (await unless([404], api.pulls.get({ ...at, pull_number: number })))?.data;
  if (!data) return undefined;
  const { changed_files: changedFiles, mergeable, mergeable_state: mergeState } = data;
  return { ...toPull(data), changedFiles, mergeable: mergeable ?? undefined, mergeState };
}

/** GitHub lists 3,000 files at most: compare with `changedFiles` where the whole list matters. */
export async function listPullFiles({ api, at }: GitHub, number: number): Promise<PullFile[]> {
  const files = await api.paginate(api.pulls.listFiles, { ...at, pull_number: number, per_page: 100 });
  return files.map(({ filename, previous_filename }) => ({ file: filename, previous: previous_filename }));
}

export interface NewPull {
  branch: string;
  baseBranch: string;
  title: string;
  body: string;
  draft: boolean;
}

/** Opens a pull request, or returns the one that is already open from that branch. */
export function createPull(github: GitHub, pull: NewPull): Promise<Pull> {
  const find = async (): Promise<Pull | undefined> => (await listPullsFrom(github, pull.branch, 'open'))[0];
  const create = async (draft: boolean): Promise<Pull> => {
    const fields = { head: pull.branch, base: pull.baseBranch, title: fitTitle(pull.title), body: pull.body, draft };
    try {
      return toPull((await github.api.pulls.create({ ...github.at, ...fields })).data);
    } catch (error) {
      // Free plans have no drafts in private repositories. The body still says what was not verified.
      if (draft && /draft pull requests are not supported/i.test(String(error))) return create(false);
      const existing = /a pull request already exists/i.test(String(error)) && (await find());
      if (!existing) throw error;
      return existing;
    }
  };
  return createOnce(() => create(pull.draft), find);
}

/** REST cannot change this. */
export async function setDraft({ api }: GitHub, pull: Pull, draft: boolean): Promise<void> {
  if (pull.draft === draft) return;
  const name = draft ? 'convertPullRequestToDraft' : 'markPullRequestReadyForReview';
  const mutation = `mutation ($id: ID!) { ${name}(input: { pullRequestId: $id }) { clientMutationId } }`;
  try {
    await api.graphql(mutation, { id: pull.nodeId });
  } catch (error) {
    // GitHub answered no, as it does where the plan has no drafts. The body still says what was verified.
    if (!(error instanceof Error && error.name === 'GraphqlResponseError')) throw error;
  }
}

/** Takes CODEOWNERS' `@user` and `@org/team`. GitHub refuses a whole request over one name, so each has its own. */
export async function requestReviews({ api, at }: GitHub, pull: Pull, owners: readonly string[]): Promise<void> {
  for (const owner of owners.filter((name) => name.startsWith('@'))) {
    const [login = '', team] = owner.slice(1).split('/');
    if (!team && login.toLowerCase() === pull.author?.toLowerCase()) continue;
    const who = team ? { team_reviewers: [team] } : { reviewers: [login] };
    await unless([403, 404, 422], api.pulls.requestReviewers({ ...at, pull_number: pull.number, ...who }));
  }
}

/** Merges the pull request if its head still is `commit` and the branch's rules allow it. */
export async function mergePull(github: GitHub, number: number, commit: string): Promise<boolean> {
  const [method] = (await github.details()).mergeMethods;
  const request = github.api.pulls.merge({ ...github.at, pull_number: number, sha: commit, merge_method: method });
  // A refusal may answer the retry of a merge whose reply was lost.
  return (await unless([405, 409], request))?.data.merged ?? Boolean((await getPull(github, number))?.mergedAt);
}
