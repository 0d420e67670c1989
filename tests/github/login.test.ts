import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { loginFromEnv } from '../../src/github/login.ts';
import { UserError } from '../../src/model/errors.ts';
import { makeApp } from '../support/github/app-routes.ts';
import { startGitHub } from '../support/github/server.ts';
import { makeRepo, tempDir } from '../support/repo.ts';

const shop = { owner: 'acme', repo: 'shop' };

async function setUp() {
  const app = makeApp();
  const hub = await startGitHub(app.extensions);
  onTestFinished(hub.close);
  const hosted = hub.host(makeRepo({ 'README.md': 'Shop\n' }));
  const list = (fullName: string, settings = {}) => {
    const [owner, name] = fullName.split('/');
    hub.repositories.set(fullName, { ...hosted, owner, name, fullName, settings });
  };
  return { app, hub, list, login: (env = {}) => loginFromEnv({ GITHUB_API_URL: hub.apiUrl, ...app.env, ...env })! };
}

test('a token opens one repository, is kept while it lasts, and is replaced before it expires', async () => {
  const { app, list, login } = await setUp();
  list('other/tool');
  const { access } = login();
  const first = await access(shop);
  expect(first.bot).toBe('entropy[bot]');
  expect(await access(shop)).toEqual(first);
  expect(app.minted).toEqual([{ token: first.token, owner: 'acme', repositories: ['shop'] }]);
  expect((await access({ owner: 'other', repo: 'tool' })).account).not.toBe(first.account);

  app.tokenMinutes = 5;
  const short = await access(shop, true);
  app.tokenMinutes = 60;
  const renewed = await access(shop);
  expect(new Set([first.token, short.token, renewed.token]).size).toBe(3);
  expect(await access(shop)).toEqual(renewed);
});

test('discovery pages through every installation, without archived repositories or suspended installations', async () => {
  const { app, hub, list, login } = await setUp();
  for (let index = 0; index < 120; index++) list(`big/app-${index}`);
  list('acme/old', { archived: true });
  list('paused/app');
  app.suspended.push('paused');
  let refusals = 1;
  hub.fault = ({ method }) => (method === 'POST' && refusals-- > 0 ? '502' : undefined);
  const names = await login().discover();
  expect(names).toHaveLength(121);
  expect(names.filter((name) => !name.startsWith('big/'))).toEqual(['acme/shop']);
  expect(await login({ GITHUB_APP_INSTALLATION_ID: '1' }).discover()).toEqual(['acme/shop']);
});

test('the key may be a file or one line, and each fault names its remedy without quoting the key', async () => {
  const { app, login } = await setUp();
  const pem = app.env.GITHUB_APP_PRIVATE_KEY;
  const file = path.join(tempDir(), 'app.pem');
  writeFileSync(file, pem.replaceAll('\n', '\r\n'));
  for (const env of [{ GITHUB_APP_PRIVATE_KEY_FILE: file }, { GITHUB_APP_PRIVATE_KEY: pem.replaceAll('\n', '\\n') }]) {
    expect((await login(env).access(shop)).token).toMatch(/^ghs_/);
  }
  expect(() => login({ GITHUB_APP_PRIVATE_KEY_FILE: pem })).toThrow(
    /^GITHUB_APP_PRIVATE_KEY_FILE does not give a private key \(E\w+\)/,
  );
  expect(() => login({ GITHUB_APP_PRIVATE_KEY: '' })).toThrow("the App's key is not");
  await expect(login({ GITHUB_APP_ID: '7' }).access(shop)).rejects.toThrow('does not accept App 7');
  const missing = login().access({ owner: 'acme', repo: 'nothing' });
  await expect(missing).rejects.toThrow(UserError);
  await expect(missing).rejects.toThrow('is not installed on acme/nothing');
  expect(loginFromEnv({})).toBeUndefined();
  expect(await loginFromEnv({ GITHUB_TOKEN: 'abc' })!.access(shop)).toEqual({ token: 'abc', account: 'token' });
});
