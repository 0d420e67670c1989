import type { Review, Thread, ThreadComment } from '../model/review.ts';
import type { GitHub } from './client.ts';
import { AccessError } from './errors.ts';

interface Page<Item> {
  nodes: (Item | null)[] | null;
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

type Author = { login: string; __typename: string } | null;
type Commit = { oid: string } | null;

interface CommentNode {
  author: Author;
  body: string;
  originalCommit: Commit;
  pullRequestReview: { commit: Commit } | null;
}

interface ThreadNode {
  id: string;
  isResolved: boolean;
  path: string;
  line: number | null;
  originalLine: number | null;
  comments: Page<CommentNode>;
}

interface ReviewNode {
  author: Author;
  authorCanPushToRepository: boolean;
  body: string;
  state: string;
  commit: Commit;
}

const PAGE = 'pageInfo { hasNextPage endCursor }';
const AUTHOR = 'author { __typename login }';
const COMMENTS = `${PAGE} nodes { ${AUTHOR} body originalCommit { oid } pullRequestReview { commit { oid } } }`;
const THREAD = `id isResolved path line originalLine comments(first: 100) { ${COMMENTS} }`;
const REVIEW = `${AUTHOR} authorCanPushToRepository body state commit { oid }`;

const THREAD_COMMENTS = `query ($id: ID!, $after: String) {
  node(id: $id) { ... on PullRequestReviewThread { comments(first: 100, after: $after) { ${COMMENTS} } } }
}`;

const RESOLVE = `mutation ($id: ID!) { resolveReviewThread(input: { threadId: $id }) { thread { isResolved } } }`;

async function allOf<Item>(first: Page<Item>, next: (after: string | null) => Promise<Page<Item>>): Promise<Item[]> {
  const pages = [first];
  while (pages.at(-1)!.pageInfo.hasNextPage) pages.push(await next(pages.at(-1)!.pageInfo.endCursor));
  const items = pages.flatMap(({ nodes }) => nodes ?? [null]);
  // What we cannot see may be a person's objection.
  if (items.includes(null)) throw new Error('GitHub withheld part of the reviews. Try again.');
  return items as Item[];
}

async function listOfPull<Item>(github: GitHub, number: number, field: string, selection: string): Promise<Item[]> {
  const query = `query ($owner: String!, $repo: String!, $number: Int!, $after: String) {
    repository(owner: $owner, name: $repo) {
      pullRequest(number: $number) { page: ${field}(first: 100, after: $after) { ${PAGE} nodes { ${selection} } } }
    }
  }`;
  type Reply = { repository: { pullRequest: { page: Page<Item> } } };
  const read = async (after: string | null): Promise<Page<Item>> =>
    (await github.api.graphql<Reply>(query, { ...github.at, number, after })).repository.pullRequest.page;
  return allOf(await read(null), read);
}

/** GraphQL names a bot without the `[bot]` that it has everywhere else, and gives no author for a deleted account. */
function speaker(author: Author): Pick<ThreadComment, 'author' | 'byPerson'> {
  if (author?.__typename !== 'Bot') return { author: author?.login ?? 'ghost', byPerson: true };
  return { author: author.login.replace(/(\[bot\])?$/, '[bot]'), byPerson: false };
}

async function commentsOf({ api }: GitHub, id: string, first?: Page<CommentNode>): Promise<ThreadComment[]> {
  type Reply = { node: { comments: Page<CommentNode> } };
  const read = async (after: string | null): Promise<Page<CommentNode>> =>
    (await api.graphql<Reply>(THREAD_COMMENTS, { id, after })).node.comments;
  const nodes = await allOf(first ?? (await read(null)), read);
  return nodes.map(({ author, body, originalCommit, pullRequestReview }) => ({
    ...speaker(author),
    body,
    // A reply keeps the commit of its thread's first comment, but belongs to a review of its own.
    commit: (pullRequestReview?.commit ?? originalCommit)?.oid,
  }));
}

/** The unresolved review threads, each with every one of its comments. */
export async function listOpenThreads(github: GitHub, number: number): Promise<Thread[]> {
  const threads: Thread[] = [];
  for (const node of await listOfPull<ThreadNode>(github, number, 'reviewThreads', THREAD)) {
    if (node.isResolved) continue;
    const comments = await commentsOf(github, node.id, node.comments);
    threads.push({ id: node.id, file: node.path, line: node.line ?? node.originalLine ?? 1, comments });
  }
  return threads;
}

export async function listReviews(github: GitHub, number: number): Promise<Review[]> {
  const nodes = await listOfPull<ReviewNode>(github, number, 'reviews', REVIEW);
  return nodes.map(({ author, authorCanPushToRepository: trusted, body, state, commit }) => ({
    ...speaker(author),
    trusted,
    body,
    state,
    commit: commit?.oid,
  }));
}

/** Resolves a thread if `mayResolve` holds for it as it is now, since someone may have answered meanwhile. */
export async function resolveThread(
  github: GitHub,
  thread: Thread,
  mayResolve: (now: Thread) => boolean,
): Promise<boolean> {
  if (!mayResolve({ ...thread, comments: await commentsOf(github, thread.id) })) return false;
  try {
    await github.api.graphql(RESOLVE, { id: thread.id });
    return true;
  } catch (error) {
    if (!/not accessible by/i.test(String(error))) throw error;
    throw new AccessError(
      'The token may not resolve threads. Give it write access to contents and pull requests.',
      403,
    );
  }
}
