import { UserError } from '../model/errors.ts';
import { tryGit, type Repository } from '../workspace/git.ts';

export interface Address {
  owner: string;
  repo: string;
  /** The REST API's root. */
  baseUrl: string;
}

const PUBLIC_API = 'https://api.github.com';

/** The API that `GITHUB_API_URL` selects, else github.com's. */
export function apiUrl(env: NodeJS.ProcessEnv = process.env): string {
  const typed = env['GITHUB_API_URL']?.trim() || PUBLIC_API;
  if (/^https?:\/\//i.test(typed) && URL.canParse(typed)) return typed.replace(/\/+$/, '');
  throw new UserError('GITHUB_API_URL is not a URL. Write it as https://HOST/api/v3, or unset it for github.com.');
}

/** Where an API's host serves git and web pages. */
export function webUrl(baseUrl: string): string {
  return new URL(baseUrl).origin.replace(/(?<=\/\/)api\.(?=github\.com$|[^.]+\.ghe\.com$)/, '');
}

/** Reads `https://host/owner/name.git`, `ssh://git@host/owner/name` and `git@host:owner/name.git`. */
export function parseGitUrl(url: string): { host: string; owner: string; repo: string } | undefined {
  const host = /^(?:\w+:\/\/)?(?:[^/]*@)?([^/:]*)/.exec(url.trim())![1]!.toLowerCase();
  const [, owner, repo] = /[/:]([\w.-]+)\/([\w.-]+?)(?:\.git)?\/*$/.exec(url.trim()) ?? [];
  return owner && repo && owner.toLowerCase() !== host ? { host, owner, repo } : undefined;
}

/** The GitHub repository that `origin` names. */
export async function addressOf(repository: Repository, env: NodeJS.ProcessEnv = process.env): Promise<Address> {
  // As written, and with `insteadOf` applied: either may be the one that names GitHub.
  const urls = await Promise.all([
    tryGit(repository.root, ['config', '--get', 'remote.origin.url']),
    tryGit(repository.root, ['remote', 'get-url', 'origin']),
  ]);
  if (!urls[0]) throw new UserError('This repository has no remote called origin. Add it: git remote add origin URL');
  const named = urls.map((url) => parseGitUrl(url ?? '')).filter((parts) => parts !== undefined);
  const onGitHub = named.find(({ host }) => /^((www|ssh)\.)?github\.com$/.test(host));
  const parts = onGitHub ?? named[0];
  if (!parts) throw new UserError('The URL of origin does not end in OWNER/NAME. Point origin at a GitHub repository.');
  if (!onGitHub && !env['GITHUB_API_URL']?.trim()) {
    throw new UserError(
      `origin is ${parts.host ? `on ${parts.host}` : 'a local path'}, not on github.com. For GitHub Enterprise set ` +
        `GITHUB_API_URL to https://HOST/api/v3; if it is an alias of github.com, set it to ${PUBLIC_API}.`,
    );
  }
  return { owner: parts.owner, repo: parts.repo, baseUrl: apiUrl(env) };
}
