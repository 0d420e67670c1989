import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { verifyEvidence } from '../../../src/jobs/gate/evidence/verify.ts';
import { chromiumPath } from '../../support/browser.ts';
import { makeRepo, tempDir, TEST_ENV } from '../../support/repo.ts';
import { makeShop } from './shop.ts';

const require = createRequire(import.meta.url);
const rule = {
  paths: ['src/ui/**'],
  flows: ['opens the report'],
  entrypoint: '/report.html',
  account: 'guest',
  maxAgeHours: 24,
};
const NEW_BANNER = { 'src/ui/banner.ts': "export const banner = 'Welcome';\n" };

const mergeGate = async (repo: ReturnType<typeof makeShop>) =>
  (await repo.entropy(['gate', '--base', 'main', '--merge', '--format', 'json'])).json();

test('evidence from a Playwright run of our report page verifies, and fails after a new commit', async (context) => {
  const launchOptions = { executablePath: chromiumPath(context) };
  const repo = makeShop({ mergePolicy: {}, evidence: [rule] });
  repo.commit(NEW_BANNER);
  const e2e = makeRepo();
  const [page, report] = ['report.html', 'report.json'].map((name) => path.join(e2e.dir, name));
  expect((await repo.entropy(['report', '--out', page])).code).toBe(0);
  e2e.write({
    'playwright.config.cjs': `module.exports = ${JSON.stringify({ use: { launchOptions, screenshot: 'on' }, reporter: [['json', { outputFile: report }]] })};`,
    'report.spec.cjs': `const { expect, test } = require(${JSON.stringify(require.resolve('@playwright/test'))});
      const annotation = [{ type: 'entrypoint', description: '/report.html' }, { type: 'account', description: 'guest' }];
      test.describe('report', () => {
        test('opens the report', { annotation }, async ({ page }) => {
          await page.goto(${JSON.stringify(pathToFileURL(page))});
          await expect(page.getByRole('heading').first()).toBeVisible();
        });
        test.fail('a known fault', () => expect(1).toBe(2));
        test.skip('not written', () => {});
      });`,
  });
  const run = spawnSync(process.execPath, [require.resolve('@playwright/test/cli'), 'test'], {
    cwd: e2e.dir,
    env: TEST_ENV,
  });
  expect(run.status, readFileSync(report, 'utf8')).toBe(0);

  expect((await mergeGate(repo)).reasons).toEqual([expect.stringContaining('Evidence is missing')]);
  const { flows } = (await repo.entropy(['gate', 'evidence', '--playwright', report, '--format', 'json'])).json();
  expect(flows.map(({ status }: any) => status)).toEqual(['passed', 'failed', 'skipped']);
  expect(flows[0].artifacts.at(-1).path).toMatch(/\.png$/);
  expect(await mergeGate(repo)).toMatchObject({ verdict: 'pass', notes: [expect.stringContaining('is verified')] });

  repo.commit({ 'README.md': 'Later\n' }, 'Later', new Date(Date.now() + 1000).toISOString());
  expect(await mergeGate(repo)).toMatchObject({
    verdict: 'fail',
    reasons: [expect.stringContaining('Evidence is stale')],
  });
  const again = await repo.entropy(['gate', 'evidence', '--playwright', report]);
  expect(again).toMatchObject({ code: 2, stderr: expect.stringContaining('from a run on another commit') });
});

test("a command's run is evidence only if it passed, as the right account, lately, with its artifacts intact", async () => {
  const repo = makeShop();
  const head = repo.git('rev-parse', 'HEAD');
  const dir = tempDir();
  const capture = (flow: string, command: string, ...flags: string[]) =>
    repo.entropy([
      'gate',
      'evidence',
      '--out',
      dir,
      '--flow',
      flow,
      '--entrypoint',
      '/report.html',
      ...flags,
      '--',
      command,
    ]);
  const faults = async (flows: string[], hours = 0) =>
    (await verifyEvidence([{ ...rule, flows }], dir, head, new Date(Date.now() + hours * 3_600_000))).join('\n');

  expect((await capture('api', 'echo 200 > reply.txt', '--account', 'guest', '--artifact', 'reply.txt')).code).toBe(0);
  expect((await capture('cli', 'exit 3', '--account', 'admin')).code).toBe(1);
  expect(await faults(['api'])).toBe('');
  expect(await faults(['api'], 25)).toContain('is stale');
  expect(await faults(['api'], -1)).toContain('in the future');
  expect(await faults(['cli', 'other'])).toMatch(
    /did not pass.*\n.*ran as admin, not as guest.*\n.*"other" is not in the manifest/,
  );
  expect(await verifyEvidence([{ ...rule, flows: ['api'], entrypoint: '/login' }], dir, head, new Date())).toHaveLength(
    1,
  );

  const manifest = JSON.parse(readFileSync(path.join(dir, 'manifest.json'), 'utf8'));
  const [log, reply] = manifest.flows[0].artifacts;
  writeFileSync(path.join(dir, log.path), 'All fine.');
  symlinkSync(path.join(repo.dir, 'reply.txt'), path.join(dir, 'link'));
  reply.path = 'link';
  writeFileSync(path.join(dir, 'manifest.json'), JSON.stringify(manifest));
  expect(await faults(['api'])).toMatch(/hash differs.*\n.*lacks its artifact link/);

  writeFileSync(path.join(dir, 'manifest.json'), JSON.stringify({ ...manifest, version: 2 }));
  expect(await faults(['api'])).toContain('upgrade entropy-gc');
  expect((await capture('api', 'true')).code).toBe(2);
  repo.write(NEW_BANNER);
  expect((await capture('api', 'true')).stderr).toContain('src/ui/banner.ts differs from HEAD');
});
