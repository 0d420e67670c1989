import type { Octokit } from '@octokit/rest';
import { memoize } from '../model/collections.ts';
import { UserError } from '../model/errors.ts';
import type { Repository } from '../workspace/git.ts';
import { openRemote, type Remote } from '../workspace/remote.ts';
import { addressOf, webUrl, type Address } from './address.ts';
import { createApi, type ApiOptions } from './api.ts';
import { AccessError, unless } from './errors.ts';
import { gitCredentials } from './git-credentials.ts';

export interface RepositoryDetails {
  /** `owner/name` as GitHub spells it today. */
  fullName: string;
  defaultBranch: string;
  private: boolean;
  archived: boolean;
  hasIssues: boolean;
  /** The ways of merging that the repository allows, the tidiest first. */
  mergeMethods: ('squash' | 'rebase' | 'merge')[];
}

/** One repository on GitHub, as one account sees it. */
export interface GitHub {
  api: Octokit;
  /** Spread this into a request. */
  at: { owner: string; repo: string };
  /** The repository's web page. */
  url: string;
  /** Our own account's login: `name[bot]` for an App and for Actions. Asked once. */
  login(): Promise<string>;
  /** Asked once. */
  details(): Promise<RepositoryDetails>;
  /** Fetches from and pushes to a checkout's `origin` as this account. */
  remote(repository: Repository): Remote;
}

async function ownLogin(api: Octokit): Promise<string> {
  const user = await unless([403], api.users.getAuthenticated());
  if (user) return user.data.login;
  // An installation's token has no user, but GraphQL names its bot.
  const { viewer } = await api.graphql<{ viewer: { login: string } }>('query { viewer { login } }');
  return viewer.login.endsWith('[bot]') ? viewer.login : `${viewer.login}[bot]`;
}

async function readDetails(api: Octokit, at: GitHub['at']): Promise<RepositoryDetails> {
  const data = (await unless([404], api.repos.get(at)))?.data;
  if (!data) {
    throw new AccessError(
      `GitHub has no ${at.owner}/${at.repo} that the token may see. Check origin and the token.`,
      404,
    );
  }
  return {
    fullName: data.full_name,
    defaultBranch: data.default_branch,
    private: data.private,
    archived: data.archived,
    hasIssues: data.has_issues,
    mergeMethods: (['squash', 'rebase', 'merge'] as const).filter(
      (method) => data[method === 'merge' ? 'allow_merge_commit' : (`allow_${method}_merge` as const)] !== false,
    ),
  };
}

/** Makes no request yet. */
export function createGitHub(options: Address & ApiOptions): GitHub {
  const api = createApi(options);
  const at = { owner: options.owner, repo: options.repo };
  return {
    api,
    at,
    url: `${webUrl(options.baseUrl)}/${at.owner}/${at.repo}`,
    login: memoize<void, Promise<string>>(() => ownLogin(api)),
    details: memoize<void, Promise<RepositoryDetails>>(() => readDetails(api, at)),
    remote: (repository) =>
      openRemote(repository, 'origin', async () => gitCredentials(options.baseUrl, await options.token())),
  };
}

export function tokenFromEnv(env: NodeJS.ProcessEnv = process.env): string {
  const token = env['GITHUB_TOKEN']?.trim() || env['GH_TOKEN']?.trim();
  if (!token) {
    throw new UserError(
      'GitHub needs a token, and GITHUB_TOKEN is not set. Set it, for example with GITHUB_TOKEN=$(gh auth token).',
    );
  }
  // An HTTP library would refuse it too, and quote it in its error.
  if (/[^!-~]/.test(token))
    throw new UserError('GITHUB_TOKEN holds spaces or odd characters. Set it to the token alone.');
  return token;
}

/** The client for a command: `origin`, `GITHUB_TOKEN` and `GITHUB_API_URL`. Makes no request yet. */
export async function connectGitHub(repository: Repository, env: NodeJS.ProcessEnv = process.env): Promise<GitHub> {
  const token = tokenFromEnv(env);
  return createGitHub({ ...(await addressOf(repository, env)), token: async () => token });
}
