import { expect, onTestFinished, test } from 'vitest';
import { runNightly } from '../../../src/jobs/run/nightly.ts';
import { openRepository } from '../../../src/workspace/git.ts';
import { reviewRoutes } from '../../support/github/review-routes.ts';
import { startGitHub } from '../../support/github/server.ts';
import { app, makeRepo } from '../../support/repo.ts';
import { asMaintainer } from '../../support/publishing.ts';

const dead = (name: string) => `export function ${name}() {\n  return '${name}';\n}\n`;

test('code waits for its age and for open pull requests, and a refusal outlasts regrouping', async () => {
  const hub = await startGitHub();
  onTestFinished(hub.close);
  const repo = makeRepo({
    'package.json': app({ main: 'src/index.js' }),
    'src/index.js': "import { used } from './young/tools.js';\n\nconsole.log(used);\n",
    'src/young/tools.js': 'export const used = 1;\n',
    'src/busy/busy.js': dead('busy'),
    'src/old/old.js': dead('old'),
  });
  repo.commit({ 'src/young/tools.js': `export const used = 1;\n\n${dead('young')}` }, 'Add', '2025-01-01T00:00:00Z');
  const hosted = hub.host(repo);
  const repository = await openRepository(hub.clone(hosted).dir);
  const { push, openPull, setState, pullFrom } = asMaintainer(hub, hosted, repo);
  const night = async (day: number) => {
    const now = new Date(Date.UTC(2025, 0, day, 3));
    hub.setTime(now);
    const report = await runNightly(repository, { github: hub.client(hosted), now });
    const opened = report.pulls.filter(({ action }) => action === 'opened').map(({ branch }) => branch.split('--')[1]);
    return { ...report, opened, reasons: report.waiting.map(({ reason }) => reason).sort() };
  };
  push('main', { 'src/busy/busy.js': dead('renamed') }, 'feature');
  await openPull('feature');

  const first = await night(2);
  expect(first.opened).toEqual(['old']);
  expect(first.reasons).toEqual([
    'Pull request 1 changes the same files.',
    'The code is less than 7 days old (pullRequests.waitDays), until 2025-01-08.',
  ]);
  // The repository has no checks of its own.
  expect(pullFrom('entropy/dead-code/src--old')).toMatchObject({
    body: expect.stringContaining('Not fully verified'),
    pull: { draft: true },
  });

  hub.takeWrites();
  expect(await night(7)).toMatchObject({ unchanged: true, reasons: first.reasons });
  expect(hub.requests.length).toBeLessThan(25);
  expect(hub.takeWrites()).toEqual([]);

  expect(await night(8)).toMatchObject({ unchanged: false, opened: ['young'] });
  await setState(1, 'closed');
  expect((await night(9)).opened).toEqual(['busy']);

  await setState(pullFrom('entropy/dead-code/src--old').number, 'closed');
  const moved = { 'src/old/old.js': null, 'src/moved/old.js': dead('old'), 'src/moved/other.js': dead('other') };
  const tip = push('main', moved);
  const last = await night(10);
  expect(last).toMatchObject({ commit: tip, opened: ['moved'], reasons: [] });
  expect(hosted.git('diff', '--name-only', 'main', 'entropy/dead-code/src--moved')).toBe('src/moved/other.js');
});

test('auto-merge tests each commit alone, and the next run merges one', async () => {
  const hub = await startGitHub({ routes: reviewRoutes });
  onTestFinished(hub.close);
  const repo = makeRepo({
    'package.json': app({ main: 'src/index.js', scripts: { test: 'node src/index.js' } }),
    'layers.config.ts': "export default { pullRequests: { autoMerge: ['dead-code'] } };\n",
    'src/index.js': 'console.log(1);\n',
    'src/a/a.js': dead('a'),
    'src/b/b.js': dead('b'),
  });
  const hosted = hub.host(repo);
  const repository = await openRepository(repo.dir);
  const night = async () =>
    (await runNightly(repository, { github: hub.client(hosted) })).pulls.map(({ action }) => action);

  expect(await night()).toEqual(['opened', 'opened']);
  expect(hosted.issues[0].body).toMatch(/`npm run test` \| passed \| this commit alone.*Auto-merge is on/s);
  expect(await night()).toEqual(['merged', 'kept']);
  expect(hosted.git('diff', '--name-only', 'main^', 'main')).toBe('src/a/a.js');
});
