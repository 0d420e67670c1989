// Check runs, commit statuses, reviews and threads. GraphQL is executed against GitHub's published schema.
import { schema as published } from '@octokit/graphql-schema';
import { buildClientSchema, graphql } from 'graphql';
import { issueReply } from './issue-routes.ts';
import { Refusal, userReply, type Call, type HostedRepository, type Routes } from './world.ts';

/** A null author is a deleted account. */
export interface Said {
  author: string | null;
  commit: string | null;
  body?: string;
}

export interface StoredThread {
  pull: number;
  path: string;
  resolved?: boolean;
  comments: Said[];
}

const stores = new WeakMap<HostedRepository, ReturnType<typeof emptyStore>>();

const emptyStore = () => ({
  runs: [] as any[],
  statuses: [] as any[],
  reviews: [] as (Said & { pull: number; state: string })[],
  threads: [] as StoredThread[],
});

/** A test adds reviews and threads here directly, and checks through the API. */
export function reviewsOf(repository: HostedRepository) {
  if (!stores.has(repository)) stores.set(repository, emptyStore());
  return stores.get(repository)!;
}

const schema = buildClientSchema(published.json as any, { assumeValid: true });

/** The schema does not say that `first` is required and at most 100. */
const connection = (items: unknown[]) => (page: { first?: number; after?: string }) => {
  if (!page.first || page.first > 100) throw new Error('Give `first`, from 1 to 100.');
  const start = Number(page.after ?? 0);
  const end = start + page.first;
  return { nodes: items.slice(start, end), pageInfo: { hasNextPage: end < items.length, endCursor: String(end) } };
};

function saidNode({ author, commit, body = '' }: Said) {
  const actor = author && { __typename: userReply(author).type, login: author.replace('[bot]', '') };
  return { author: actor, body, commit: commit && { oid: commit } };
}

function threadNode(repository: HostedRepository, thread: StoredThread) {
  const originalCommit = saidNode(thread.comments[0]).commit;
  const comments = thread.comments.map(saidNode).map((node) => ({ ...node, originalCommit, pullRequestReview: node }));
  return {
    __typename: 'PullRequestReviewThread',
    id: `${repository.fullName}#${reviewsOf(repository).threads.indexOf(thread)}`,
    isResolved: thread.resolved ?? false,
    path: thread.path,
    line: 1,
    comments: connection(comments),
  };
}

function graphRoot({ world, account }: Call) {
  const findThread = (id: string) => {
    const [name, index] = id.split('#');
    const repository = world.repositories.get(name)!;
    return [repository, reviewsOf(repository).threads[Number(index)]] as const;
  };
  const canPush = (login: string | null) => world.accounts.some((one) => one.login === login && one.canPush);
  const pullNode = (repository: HostedRepository, number: number) => {
    const { reviews, threads } = reviewsOf(repository);
    const here = ({ pull }: { pull: number }) => pull === number;
    return {
      reviewThreads: connection(threads.filter(here).map((thread) => threadNode(repository, thread))),
      reviews: connection(
        reviews
          .filter(here)
          .map((one) => ({ ...saidNode(one), state: one.state, authorCanPushToRepository: canPush(one.author) })),
      ),
    };
  };
  const setDraft = (draft: boolean) => (args: any) => {
    const issues = [...world.repositories.values()].flatMap((one) => one.issues.map((issue) => [one, issue] as const));
    const [, issue] = issues.find((pair) => issueReply(...pair).node_id === args.input.pullRequestId)!;
    issue.pull!.draft = draft;
    return {};
  };
  return {
    convertPullRequestToDraft: setDraft(true),
    markPullRequestReadyForReview: setDraft(false),
    repository: ({ owner, name }: any) => ({
      pullRequest: ({ number }: any) => pullNode(world.repositories.get(`${owner}/${name}`)!, number),
    }),
    node: ({ id }: any) => threadNode(...findThread(id)),
    resolveReviewThread({ input }: any) {
      if (!account.canPush) throw new Error('Resource not accessible by integration');
      const [repository, thread] = findThread(input.threadId);
      thread.resolved = true;
      return { thread: threadNode(repository, thread) };
    },
  };
}

export const reviewRoutes: Routes = {
  async graphql(call) {
    const { query: source, variables: variableValues } = call.body;
    const result = await graphql({ schema, source, variableValues, rootValue: graphRoot(call) });
    // With no data at all, the query itself broke the schema.
    if (result.data === undefined) throw new Error(`The query breaks GitHub's schema: ${result.errors}`);
    return result;
  },
  'checks/create'({ world, account, repository, body }) {
    if (!account.login.endsWith('[bot]')) throw new Refusal(403, 'You must authenticate via a GitHub App.');
    if (Buffer.byteLength(body.output?.summary ?? '') > 65_535) throw new Refusal(422, 'The summary is too long.');
    const app = { slug: account.login.replace('[bot]', '') };
    const run = { status: body.conclusion ? 'completed' : 'queued', ...body, id: world.nextId(), app };
    reviewsOf(repository).runs.push(run);
    return run;
  },
  'checks/list-for-ref'({ repository, params }) {
    const runs = reviewsOf(repository).runs.filter((run) => run.head_sha === params.ref);
    return { total_count: runs.length, check_runs: runs.toReversed() };
  },
  'repos/create-commit-status'({ world, account, repository, params, body }) {
    if (body.description?.length > 140) throw new Refusal(422, 'The description is too long.');
    const status = { ...body, id: world.nextId(), sha: params.sha, creator: userReply(account.login) };
    reviewsOf(repository).statuses.push(status);
    return status;
  },
  'repos/list-commit-statuses-for-ref': ({ repository, params }) =>
    reviewsOf(repository)
      .statuses.filter(({ sha }) => sha === params.ref)
      .toReversed(),
};
