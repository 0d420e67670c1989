import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { addressOf, apiUrl, parseGitUrl, webUrl, type Address } from '../github/address.ts';
import { UserError } from '../model/errors.ts';
import { openRepository, tryGit } from '../workspace/git.ts';

/** A repository to work on: a checkout that is used in place, or one to clone from a URL or as `owner/name`. */
export interface Target {
  kind: 'path' | 'url' | 'github';
  name: string;
}

const URL_WITH_SCHEME = /^(https?|ssh|git|file):\/\//i;
const SSH_SHORTHAND = /^\w[\w.-]*@\w[\w.-]*:[^\s]+$/;
const OWNER_AND_NAME = /^(\w[\w-]*)\/([\w.-]+?)(?:\.git)?\/?$/;

/** The owner and name in a URL of the GitHub that is in use. */
function onGitHub(url: string): string | undefined {
  const parts = parseGitUrl(url);
  const isOurs = parts?.host.replace(/^(www|ssh)\./, '') === new URL(webUrl(apiUrl())).hostname;
  return parts && isOurs ? `${parts.owner}/${parts.repo}` : undefined;
}

function parseUrl(typed: string): Target {
  if (/^https?:\/\/[^/]*@|^\w+:\/\/[^/]*:[^/]*@/i.test(typed)) {
    throw new UserError(
      "A repository's URL must hold no user or token, as it is stored and logged. Set GITHUB_TOKEN instead.",
    );
  }
  const name = typed.toLowerCase().startsWith(`${webUrl(apiUrl())}/`) ? onGitHub(typed) : undefined;
  return name ? { kind: 'github', name } : { kind: 'url', name: typed };
}

/** Reads a repository as a person names it. A folder that exists under `base` comes before `owner/name`. */
export async function parseTarget(typed: string, base: string): Promise<Target> {
  if (URL_WITH_SCHEME.test(typed) || SSH_SHORTHAND.test(typed)) return parseUrl(typed);
  const dir = path.resolve(base, typed.replace(/^~(?=\/)/, homedir()));
  if (existsSync(path.join(dir, '/'))) {
    const isBare = (await tryGit(dir, ['rev-parse', '--is-bare-repository'])) === 'true';
    return isBare ? { kind: 'url', name: dir } : { kind: 'path', name: (await openRepository(dir)).root };
  }
  const [, owner, repo] = OWNER_AND_NAME.exec(typed) ?? [];
  if (owner && repo && !/^\.+$/.test(repo)) return { kind: 'github', name: `${owner}/${repo}` };
  throw new UserError(
    `"${typed.replace(/[^/]*@/, '…@')}" is not a folder, a git URL or owner/name. Check the spelling.`,
  );
}

/** The same for every spelling of one repository. */
export function keyOf({ kind, name }: Target): string {
  if (kind === 'path') return name;
  return (kind === 'github' ? name : onGitHub(name))?.toLowerCase() ?? name;
}

export function cloneUrl({ kind, name }: Target): string {
  return kind === 'github' ? `${webUrl(apiUrl())}/${name}.git` : name;
}

/** Where on GitHub a repository's results are published. */
export async function addressOfTarget(target: Target): Promise<Address> {
  if (target.kind === 'path') return addressOf(await openRepository(target.name));
  const [owner, repo] = (target.kind === 'github' ? target.name : onGitHub(target.name))?.split('/') ?? [];
  if (owner && repo) return { owner, repo, baseUrl: apiUrl() };
  throw new UserError(
    `${target.name} is not on ${webUrl(apiUrl())}, so nothing can be published for it. ` +
      'Set GITHUB_API_URL, or give it "publish: false" in a fleet file.',
  );
}
