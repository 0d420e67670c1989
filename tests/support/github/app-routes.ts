// A GitHub App for the stand-in. It has one installation for each owner, and checks the signature of every JWT.
import { generateKeyPairSync, randomUUID, verify } from 'node:crypto';
import { BOT } from './server.ts';
import { orNotFound, Refusal, type Call, type Routes, type World } from './world.ts';

const APP_ID = '4242';

const ownersIn = (world: World) => [...new Set([...world.repositories.values()].map(({ owner }) => owner))];

export function makeApp() {
  const { privateKey, publicKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const pem = privateKey.export({ type: 'pkcs1', format: 'pem' }).toString();

  function checkJwt({ headers }: Call) {
    const [head = '', claims = '', signature = ''] = (headers.authorization ?? '').replace(/^bearer /i, '').split('.');
    const signed = verify('sha256', Buffer.from(`${head}.${claims}`), publicKey, Buffer.from(signature, 'base64url'));
    const { iss, exp } = signed ? JSON.parse(Buffer.from(claims, 'base64url').toString()) : ({} as any);
    if (String(iss) !== APP_ID || exp * 1000 < Date.now())
      throw new Refusal(401, 'A JSON web token could not be decoded');
  }

  const installation = (world: World, owner: string) => ({
    id: ownersIn(world).indexOf(owner) + 1,
    account: null,
    suspended_at: app.suspended.includes(owner) ? world.now() : null,
  });

  const signedRoutes: Routes = {
    'apps/get-authenticated': () => ({ slug: BOT.replace('[bot]', '') }),
    'apps/list-installations': ({ world }) => ownersIn(world).map((owner) => installation(world, owner)),
    'apps/get-repo-installation': ({ world, repository }) => installation(world, repository.owner),
    'apps/create-installation-access-token'({ world, params, body }) {
      const owner = orNotFound(ownersIn(world)[params.installation_id - 1]);
      const repositories: string[] | undefined = body?.repositories;
      if (repositories?.some((name) => !world.repositories.has(`${owner}/${name}`))) {
        throw new Refusal(422, 'There is at least one repository that does not exist or is not accessible.');
      }
      const token = `ghs_${randomUUID()}`;
      world.accounts.push({ login: BOT, token, canPush: true });
      app.minted.push({ token, owner, repositories });
      return { token, expires_at: new Date(Date.now() + app.tokenMinutes * 60_000).toISOString() };
    },
  };

  const routes: Routes = {
    'apps/list-repos-accessible-to-installation'({ world, account }) {
      const { owner } = orNotFound(app.minted.find(({ token }) => token === account.token));
      const own = [...world.repositories.values()].filter((hosted) => hosted.owner === owner);
      const repositories = own.map(({ name, fullName, settings }) => ({ name, full_name: fullName, ...settings }));
      return { total_count: own.length, repositories };
    },
  };
  for (const [id, route] of Object.entries(signedRoutes)) {
    routes[id] = (call) => {
      checkJwt(call);
      return route(call);
    };
  }

  const app = {
    /** For `startGitHub`. */
    extensions: { routes, ownLogin: Object.keys(signedRoutes) },
    env: { GITHUB_APP_ID: APP_ID, GITHUB_APP_PRIVATE_KEY: pem },
    minted: [] as { token: string; owner: string; repositories?: string[] }[],
    suspended: [] as string[],
    tokenMinutes: 60,
  };
  return app;
}
