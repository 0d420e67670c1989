import { createAppAuth } from '@octokit/auth-app';
import { UserError } from '../model/errors.ts';
import { createApi } from './api.ts';
import { statusOf } from './errors.ts';
import type { Login } from './login.ts';

export interface App {
  appId: string;
  privateKey: string;
  baseUrl: string;
  /** Default: every installation of the App. */
  installationId?: number;
}

/** A token is replaced this long before it expires, so that it outlasts a slow push. */
const MARGIN_MS = 10 * 60_000;

/** Logs in as a GitHub App. Each token opens one repository only. */
export function appLogin({ appId, privateKey, baseUrl, installationId: only }: App): Login {
  const sign = createAppAuth({ appId, privateKey });
  // The App's own requests count against no installation's budget.
  const budget = { take: async () => undefined, observe: () => undefined };
  const api = createApi({ baseUrl, budget, token: async () => (await sign({ type: 'app' })).token });
  const auth = createAppAuth({ appId, privateKey, request: api.request });
  const installations = new Map<string, number>();
  let slug: string | undefined;

  const installationOf = async (at: { owner: string; repo: string }): Promise<number> => {
    const id = only ?? installations.get(at.owner) ?? (await api.apps.getRepoInstallation(at)).data.id;
    installations.set(at.owner, id);
    return id;
  };

  const tokenOf = async (installationId: number, repositoryNames?: string[], refresh = false): Promise<string> => {
    const { token, expiresAt } = await auth({ type: 'installation', installationId, repositoryNames, refresh });
    return refresh || Date.parse(expiresAt) - Date.now() > MARGIN_MS
      ? token
      : tokenOf(installationId, repositoryNames, true);
  };

  const repositoriesOf = async (installationId: number): Promise<string[]> => {
    const installed = createApi({ baseUrl, token: () => tokenOf(installationId) });
    const all = await installed.paginate(installed.apps.listReposAccessibleToInstallation, { per_page: 100 });
    return all.filter(({ archived, disabled }) => !archived && !disabled).map(({ full_name: name }) => name);
  };

  const explain = (error: unknown, place: string): never => {
    const status = statusOf(error);
    if (status === 401)
      throw new UserError(
        `${baseUrl} does not accept App ${appId}. Check GITHUB_APP_ID, its key and this machine's clock.`,
      );
    if (status === 404 || status === 422)
      throw new UserError(`App ${appId} is not installed ${place}. Install it, or correct the name.`);
    throw error;
  };

  return {
    async access(at, refresh) {
      try {
        const id = await installationOf(at);
        slug ??= (await api.apps.getAuthenticated()).data?.slug;
        const token = await tokenOf(id, [at.repo], refresh);
        return { token, account: `installation-${id}`, bot: slug && `${slug}[bot]` };
      } catch (error) {
        // An App that is installed again gets a new id.
        installations.delete(at.owner);
        return explain(error, `on ${at.owner}/${at.repo}`);
      }
    },
    async discover() {
      try {
        if (only) return await repositoriesOf(only);
        const names: string[] = [];
        for (const { id, suspended_at: suspended } of await api.paginate(api.apps.listInstallations, {
          per_page: 100,
        })) {
          if (!suspended) names.push(...(await repositoriesOf(id)));
        }
        return names;
      } catch (error) {
        return explain(error, only ? `as installation ${only}` : `at ${baseUrl}`);
      }
    },
  };
}
