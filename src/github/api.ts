import { setTimeout } from 'node:timers/promises';
import { retry } from '@octokit/plugin-retry';
import { throttling } from '@octokit/plugin-throttling';
import { Octokit } from '@octokit/rest';
import Bottleneck from 'bottleneck';
import { installedVersion } from '../workspace/install.ts';
import { AccessError, statusOf } from './errors.ts';
import { spacedWrites, type RateBudget } from './rate-budget.ts';

export interface ApiOptions {
  baseUrl: string;
  /** Asked before each request and each use of git, since an App's tokens expire. */
  token(): Promise<string>;
  budget?: RateBudget;
}

const REQUEST_SECONDS = 60;
const RETRIES = 3;
/** The primary limit resets within an hour. */
const LONGEST_WAIT_SECONDS = 3700;

/** POSTs that add to a set, so that a second one changes nothing. */
const REPEATABLE_POST = /\/(labels|assignees|requested_reviewers|access_tokens|statuses\/[^/]+)$/;

function isRepeatable(request: { method: string; url: string; query?: unknown }): boolean {
  if (request.method !== 'POST' || REPEATABLE_POST.test(request.url)) return true;
  return request.url.endsWith('/graphql') && !/^\s*mutation\b/.test(String(request.query));
}

/** Octokit takes a reply that breaks off for an empty one, and an empty list would make us create things again. */
const fetchWhole: typeof fetch = async (url, init) => {
  const response = await fetch(url, { ...init, signal: AbortSignal.timeout(REQUEST_SECONDS * 1000) });
  await response.clone().arrayBuffer();
  return response;
};

function asksToSlowDown({ status, headers }: Parameters<RateBudget['observe']>[0]): boolean {
  if (headers['retry-after'] !== undefined) return status === 403 || status === 429;
  return status === 429 && headers['x-ratelimit-remaining'] !== '0';
}

/** Registered before the retry plugins, so that it runs for every attempt. */
function eachAttempt({ token, budget = spacedWrites() }: ApiOptions): (octokit: Pick<Octokit, 'hook'>) => void {
  return (octokit) => {
    octokit.hook.before('request', async (request) => {
      await budget.take({ method: request.method, url: request.url });
      request.headers = { ...request.headers, authorization: `Bearer ${await token()}` };
    });
    octokit.hook.after('request', (reply) => budget.observe(reply));
    octokit.hook.error('request', async (error) => {
      if (!('response' in error) || !error.response) throw error;
      await budget.observe(error.response);
      // The throttling plugin knows this limit only by these words, which a proxy's reply lacks.
      if (asksToSlowDown(error.response)) error.message += ' (secondary rate limit)';
      throw error;
    });
  };
}

function explained(error: Error, route: string, baseUrl: string): Error {
  const status = statusOf(error);
  if (status === 401) {
    return new AccessError(`${baseUrl} does not accept the token. Set GITHUB_TOKEN to one that is still valid.`, 401);
  }
  if (status === 403 && !/rate limit/i.test(error.message)) {
    const remedy = /not permitted to create/.test(error.message)
      ? 'Allow it under Settings, Actions, General, Workflow permissions.'
      : 'Give the token write access to contents, pull requests and issues.';
    return new AccessError(`GitHub refused ${route}: ${error.message}. ${remedy}`, 403);
  }
  if (status) error.message = `GitHub at ${new URL(baseUrl).host} failed on ${route}: ${error.message}`;
  return error;
}

/** Octokit with time limits, rate limits obeyed, and retries of every request that is safe to repeat. */
export function createApi(options: ApiOptions): Octokit {
  const onLimit = (seconds: number, _request: unknown, _api: unknown, retries: number): boolean =>
    retries < RETRIES && seconds <= LONGEST_WAIT_SECONDS;
  const silent = (): void => {};
  const Client = Octokit.plugin(eachAttempt(options), throttling, retry);
  const api = new Client({
    baseUrl: options.baseUrl,
    userAgent: `entropy-gc/${installedVersion()}`,
    log: { debug: silent, info: silent, warn: silent, error: silent },
    request: { fetch: fetchWhole },
    retry: { doNotRetry: [400, 401, 403, 404, 405, 406, 409, 410, 422, 429, 451] },
    // The budget does the pacing; the plugin waits when GitHub says to.
    throttle: {
      write: new Bottleneck.Group(),
      notifications: new Bottleneck.Group(),
      onRateLimit: onLimit,
      onSecondaryRateLimit: onLimit,
    },
  });
  api.hook.before('request', (request) => {
    request.request = { ...request.request, ...(isRepeatable(request) ? {} : { retries: 0 }) };
  });
  api.hook.error('request', (error, { method, url }) => {
    throw explained(error, `${method} ${url.replace(options.baseUrl, '')}`, options.baseUrl);
  });
  return api;
}

/**
 * Creates something exactly once. After a server error or a lost reply the thing may exist, so `find` looks for it
 * before `create` is tried again.
 */
export async function createOnce<Result>(
  create: () => Promise<Result>,
  find: () => Promise<Result | undefined>,
): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await create();
    } catch (error) {
      if ((statusOf(error) ?? 0) < 500) throw error;
      // Give a write that is still under way the time to show in listings.
      await setTimeout(1000 * attempt ** 2);
      const made = await find();
      if (made !== undefined) return made;
      if (attempt > RETRIES) throw error;
    }
  }
}
