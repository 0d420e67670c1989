import { createPrivateKey } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { messageOf, UserError } from '../model/errors.ts';
import { apiUrl } from './address.ts';
import { appLogin } from './app.ts';
import { tokenFromEnv } from './client.ts';

export interface Access {
  token: string;
  /** Names whoever GitHub counts the requests against. It is no secret. */
  account: string;
  /** An App's login. Knowing it saves each job two requests. */
  bot?: string;
}

/** How a daemon or a fleet reaches many repositories: by one token, or as a GitHub App. */
export interface Login {
  /** A token that is valid for some minutes more. With `refresh`, a new one. */
  access(at: { owner: string; repo: string }, refresh?: boolean): Promise<Access>;
  /** Only for an App: every repository of its installations that can be worked on, as `owner/name`. */
  discover?(): Promise<string[]>;
}

export const LOGIN_ADVICE = 'Set GITHUB_APP_ID and GITHUB_APP_PRIVATE_KEY_FILE for a GitHub App, or set GITHUB_TOKEN.';

function readPrivateKey(env: NodeJS.ProcessEnv): string {
  const name = env['GITHUB_APP_PRIVATE_KEY_FILE'] ? 'GITHUB_APP_PRIVATE_KEY_FILE' : 'GITHUB_APP_PRIVATE_KEY';
  const value = env[name];
  if (!value) throw new UserError(`GITHUB_APP_ID is set, but the App's key is not. ${LOGIN_ADVICE}`);
  try {
    // An environment file holds the key on one line.
    const pem = name.endsWith('_FILE') ? readFileSync(value) : value.replaceAll('\\n', '\n');
    return createPrivateKey(pem).export({ type: 'pkcs8', format: 'pem' }).toString();
  } catch (error) {
    // The code alone: the message would quote a key that was given in place of a path.
    const cause = (error as NodeJS.ErrnoException).code ?? messageOf(error);
    throw new UserError(`${name} does not give a private key (${cause}). Use the .pem file from the App's settings.`);
  }
}

/** The App if one is set up, else the token, else nothing. Makes no request yet. */
export function loginFromEnv(env: NodeJS.ProcessEnv = process.env): Login | undefined {
  const appId = env['GITHUB_APP_ID']?.trim();
  if (appId) {
    const installation = env['GITHUB_APP_INSTALLATION_ID']?.trim() || undefined;
    if (installation && !/^\d+$/.test(installation))
      throw new UserError('GITHUB_APP_INSTALLATION_ID must be a number.');
    const installationId = installation ? Number(installation) : undefined;
    return appLogin({ appId, privateKey: readPrivateKey(env), baseUrl: apiUrl(env), installationId });
  }
  if (!env['GITHUB_TOKEN']?.trim() && !env['GH_TOKEN']?.trim()) return undefined;
  const token = tokenFromEnv(env);
  return { access: async () => ({ token, account: 'token' }) };
}
