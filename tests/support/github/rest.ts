// Takes one API request through login, the description's checks, its route and paging.
import type { IncomingMessage } from 'node:http';
import { completeReply, faultInRequest, findOperation, readParameters } from './description.ts';
import type { Reply } from './git-http.ts';
import { issueRoutes } from './issue-routes.ts';
import { pullRoutes } from './pull-routes.ts';
import { orNotFound, Refusal, userReply, type Account, type Call, type Routes, type World } from './world.ts';

/** The product or a route broke GitHub's description, or asked for what the stand-in lacks. */
export class Violation extends Error {}

export const API_ROOT = '/api/v3';

const accountRoutes: Routes = {
  'users/get-authenticated'({ account }) {
    if (account.login.endsWith('[bot]')) throw new Refusal(403, 'Resource not accessible by integration');
    return userReply(account.login);
  },
  'repos/get': ({ repository }) => ({
    name: repository.name,
    full_name: repository.fullName,
    owner: userReply(repository.owner),
    html_url: repository.url,
    clone_url: `${repository.url}.git`,
    default_branch: repository.git('symbolic-ref', '--short', 'HEAD'),
    has_issues: true,
    ...repository.settings,
  }),
};

export const jsonReply = (status: number, body: unknown, headers = {}): Reply => ({
  status,
  headers: { 'content-type': 'application/json; charset=utf-8', ...headers },
  body: JSON.stringify(body),
});

/** One page of a list, 30 items by default and 100 at most. Some lists come wrapped, beside a `total_count`. */
function paged(result: any, url: URL): { page: unknown; headers: Record<string, string> } {
  const key = result?.total_count === undefined ? '' : Object.keys(result).find((name) => Array.isArray(result[name]));
  const items = key ? result[key] : result;
  if (!Array.isArray(items)) return { page: result, headers: {} };
  const size = Math.min(Number(url.searchParams.get('per_page') ?? 30), 100);
  const number = Number(url.searchParams.get('page') ?? 1);
  const slice = items.slice((number - 1) * size, number * size);
  const next = new URL(url);
  next.searchParams.set('page', String(number + 1));
  return {
    page: key ? { ...result, [key]: slice } : slice,
    headers: number * size < items.length ? { link: `<${next}>; rel="next"` } : {},
  };
}

export interface Extensions {
  /** Further routes, or replacements. */
  routes?: Routes;
  /** Routes that check `headers.authorization` themselves, as those for an App's JWT do. */
  ownLogin?: string[];
}

export const operationOf = (method: string, path: string) =>
  path === '/api/graphql' ? 'graphql' : findOperation(method, path.slice(API_ROOT.length))?.id;

export async function serveApi(
  { world, routes, ownLogin = [] }: Extensions & { world: World },
  { method = 'GET', headers }: IncomingMessage,
  url: URL,
  account: Account | undefined,
  body: any,
): Promise<Reply> {
  const id = operationOf(method, url.pathname) ?? `${method} ${url.pathname}`;
  if (!account && !ownLogin.includes(id)) throw new Refusal(401, 'Bad credentials');
  if (id === 'graphql' && /^query \{ viewer \{ login \} \}$/.test(body.query)) {
    return jsonReply(200, { data: { viewer: { login: account!.login } } });
  }
  const route = { ...accountRoutes, ...issueRoutes, ...pullRoutes, ...routes }[id];
  if (!route) throw new Violation(`The stand-in has no route for ${id}`);
  if (id === 'graphql') return jsonReply(200, await route({ world, account, body, headers, params: {} } as Call));

  const path = url.pathname.slice(API_ROOT.length);
  const operation = findOperation(method, path)!;
  const { values: params, fault } = readParameters(operation, path, url.searchParams);
  const badRequest = fault ?? faultInRequest(operation, body);
  if (badRequest) throw new Violation(`The request for ${id} breaks the description: ${badRequest}`);
  const repository = params.repo && orNotFound(world.repositories.get(`${params.owner}/${params.repo}`));

  const result = await route({ world, account: account!, repository, params, body, headers });
  const { page, headers: links } = method === 'GET' ? paged(result, url) : { page: result, headers: {} };
  const status = Number(Object.keys(operation.spec.responses)[0]);
  const reply = completeReply(operation, status, page);
  if (reply.fault) throw new Violation(`The reply to ${id} breaks the description: ${reply.fault}`);
  return jsonReply(status, reply.body, links);
}
