// A stand-in for GitHub on a loopback port: the REST API and git over HTTP, on real bare repositories.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { createGitHub } from '../../../src/github/client.ts';
import { makeRepo, tempDir } from '../repo.ts';
import { serveGit, type Reply } from './git-http.ts';
import { followBranches } from './pull-routes.ts';
import { API_ROOT, jsonReply, operationOf, serveApi, type Extensions } from './rest.ts';
import { gitIn, orNotFound, Refusal, type Account, type HostedRepository, type World } from './world.ts';

/** The account that the product uses unless a test says otherwise. */
export const BOT = 'entropy[bot]';

export interface LoggedRequest {
  /** The description's `operationId`, `graphql`, `git/fetch` or `git/push`. */
  operation: string | undefined;
  method: string;
  path: string;
  login: string | undefined;
  body: any;
  /** It asks for a change: a push, a mutation, or any other method than GET. */
  write: boolean;
  status?: number;
}

/**
 * `502` and a reply of your own answer without doing the work; `ignore` closes the connection without doing it.
 * The rest do the work first: `502-after` then answers 502, `drop` closes the connection, `cut` sends half the reply.
 */
export type Fault = '502' | '502-after' | 'ignore' | 'drop' | 'cut' | Reply | undefined;

const BAD_GATEWAY = jsonReply(502, { message: 'Bad Gateway' });

export const rateLimited = (seconds = 1) =>
  jsonReply(403, { message: 'You have exceeded a secondary rate limit.' }, { 'retry-after': String(seconds) });

function tokenOf(request: IncomingMessage): string {
  const [scheme, value = ''] = (request.headers.authorization ?? '').split(' ');
  return scheme === 'Basic' ? atob(value).split(':')[1] : value;
}

function describeRequest(method: string, url: URL, input: Buffer): Omit<LoggedRequest, 'login'> {
  const { pathname: path } = url;
  if (!path.startsWith('/api/')) {
    const pushes = url.href.endsWith('git-receive-pack');
    return {
      operation: pushes ? 'git/push' : 'git/fetch',
      method,
      path,
      body: undefined,
      write: pushes && method !== 'GET',
    };
  }
  const body = input.length > 0 ? JSON.parse(input.toString()) : undefined;
  const operation = operationOf(method, path);
  return {
    operation,
    method,
    path,
    body,
    write: operation === 'graphql' ? /^\s*mutation/.test(body.query) : method !== 'GET',
  };
}

function send(response: ServerResponse, reply: Reply, fault: Fault) {
  if (fault === 'drop') return response.destroy();
  const { status, headers, body = '' } = fault === '502-after' ? BAD_GATEWAY : reply;
  response.writeHead(status, headers);
  if (fault === 'cut') response.write(body.slice(0, body.length / 2), () => response.destroy());
  else response.end(body);
}

export async function startGitHub(extensions: Extensions = {}) {
  const root = tempDir();
  const server = createServer((request, response) => void handle(request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const apiUrl = url + API_ROOT;
  const violations: string[] = [];
  let time: Date | undefined;
  let lastId = 0;
  const world: World = {
    url,
    accounts: [],
    repositories: new Map(),
    now: () => (time ?? new Date()).toISOString().replace(/\.\d+Z$/, 'Z'),
    nextId: () => ++lastId,
  };

  async function answer(request: IncomingMessage, logged: LoggedRequest, input: Buffer, account?: Account) {
    const address = new URL(request.url!, url);
    if (logged.path.startsWith('/api/'))
      return serveApi({ ...extensions, world }, request, address, account, logged.body);
    if (!account) return { status: 401, headers: { 'www-authenticate': 'Basic realm="GitHub"' } };
    const repository = orNotFound(world.repositories.get(logged.path.slice(1).split('.git/')[0]));
    if (logged.operation === 'git/push' && !account.canPush) {
      return {
        status: 403,
        headers: { 'content-type': 'text/plain' },
        body: 'Write access to repository not granted.',
      };
    }
    const reply = await serveGit(root, request, address, input);
    if (logged.write) followBranches({ world, account, repository });
    return reply;
  }

  function replyToError(error: any): Reply {
    if (error instanceof Refusal) return jsonReply(error.status, { message: error.message });
    violations.push(error.stack);
    return jsonReply(400, { message: error.message });
  }

  async function handle(request: IncomingMessage, response: ServerResponse) {
    const input = await buffer(request).catch(() => undefined);
    if (!input) return; // The client was killed in mid-request.
    const account = world.accounts.find(({ token }) => token === tokenOf(request));
    const logged = { ...describeRequest(request.method!, new URL(request.url!, url), input), login: account?.login };
    hub.requests.push(logged);
    const fault = await hub.fault?.(logged);
    if (fault === 'ignore') return void response.destroy();
    const instead = fault === '502' ? BAD_GATEWAY : typeof fault === 'object' ? fault : undefined;
    const reply: Reply = instead ?? (await answer(request, logged, input, account).catch(replyToError));
    logged.status = reply.status;
    send(response, { ...reply, headers: { ...hub.headers, ...reply.headers } }, fault);
  }

  /** The account of that name, made on first use. */
  const account = (login = BOT) => world.accounts.find((one) => one.login === login) ?? hub.addAccount(login);

  const hub = {
    ...world,
    apiUrl,
    requests: [] as LoggedRequest[],
    /** Sent with every reply. There are no rate-limit headers by default, as on an Enterprise Server. */
    headers: {} as Record<string, string>,
    /** Asked before each request is answered. It may wait, and may change the world meanwhile. */
    fault: undefined as ((request: LoggedRequest) => Fault | void | Promise<Fault | void>) | undefined,
    account,
    /** One login may have several tokens. */
    addAccount(login: string, { token = `token-${world.nextId()}-secret`, canPush = true } = {}): Account {
      world.accounts.push({ login, token, canPush });
      return world.accounts.at(-1)!;
    },
    /** Stops the clock at a time. Until then it runs with the machine's. */
    setTime(now: Date | string) {
      time = new Date(now);
    },
    /** The writes that an account asked for since this was last called. It empties the log. */
    takeWrites: (login = BOT) => hub.requests.splice(0).filter((request) => request.write && request.login === login),
    /** The environment in which the CLI reaches this server. */
    env: (login = BOT) => ({ GITHUB_API_URL: apiUrl, GITHUB_TOKEN: account(login).token }),
    /** The product's client. With a person's login, its `api` is how a test acts as that person. */
    client: ({ owner, name }: HostedRepository, login = BOT) =>
      createGitHub({ owner, repo: name, baseUrl: apiUrl, token: async () => account(login).token }),
    /** Hosts a copy of a local repository, and makes it that repository's `origin`. */
    host(local: { dir: string }, fullName = 'acme/shop'): HostedRepository {
      const [owner, name] = fullName.split('/');
      const dir = path.join(root, `${fullName}.git`);
      gitIn(root, 'clone', '-q', '--bare', '--template=', local.dir, dir);
      gitIn(local.dir, 'config', 'remote.origin.url', `${url}/${fullName}.git`);
      gitIn(local.dir, 'config', 'remote.origin.fetch', '+refs/heads/*:refs/remotes/origin/*');
      const git = (...args: string[]) => gitIn(dir, ...args);
      const hosted = { owner, name, fullName, dir, url: `${url}/${fullName}`, issues: [], settings: {}, git };
      world.repositories.set(fullName, hosted);
      return hosted;
    },
    /** A fresh clone whose `origin` is this server. A test's own `push` and `pull` go to `hosted.dir`, with no token. */
    clone(hosted: HostedRepository, ...flags: string[]) {
      const dir = tempDir();
      gitIn(root, 'clone', '-q', ...flags, `file://${hosted.dir}`, dir);
      gitIn(dir, 'remote', 'set-url', 'origin', `${hosted.url}.git`);
      return makeRepo({}, dir);
    },
    /** Throws if any request or reply broke the description. */
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
      if (violations.length > 0) throw new Error(violations.join('\n'));
    },
  };
  return hub;
}

export type StandIn = Awaited<ReturnType<typeof startGitHub>>;
