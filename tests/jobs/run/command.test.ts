import { once } from 'node:events';
import { cpSync, existsSync } from 'node:fs';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { startGitHub } from '../../support/github/server.ts';
import { app, makeRepo, ourBranches, startEntropy, tempDir } from '../../support/repo.ts';

function copyExample() {
  const repo = makeRepo();
  cpSync('examples/messy-shop', repo.dir, { recursive: true });
  repo.commit();
  return repo;
}

test('publishes the example once, and a second run writes nothing', async () => {
  const hub = await startGitHub();
  onTestFinished(hub.close);
  const repo = copyExample();
  const hosted = hub.host(repo);
  const first = await repo.entropy(['run', '--publish'], { env: hub.env() });
  expect(first).toMatchObject({ code: 0, stderr: '', stdout: expect.stringMatching(/^Grade [DF]/) });
  expect(first.stdout).toContain(`${hosted.url}/pull/`);

  const pulls = hosted.issues.filter(({ pull }) => pull);
  expect(pulls.map(({ pull }) => pull!.branch).sort()).toEqual(ourBranches(repo));
  expect(pulls.map(({ pull }) => pull!.draft)).toEqual([false, false, false]);
  const { body } = pulls.find(({ title }) => title.includes('src/legacy'))!;
  expect(body).toMatch(
    /csv-export\.js`: deleted.*### Evidence.*`npm run test` \| passed.*### Score.*### How to decline/s,
  );
  const gaps = hosted.issues.filter(({ labels }) => labels.includes('harness-gap'));
  expect(gaps.find(({ title }) => title.includes('layers/direction'))!.body).toMatch(/\d{4}-\d\d-\d\d/);
  expect(hosted.git('show', 'entropy-state:badge.svg')).toContain('<svg');

  hub.takeWrites();
  const second = await hub
    .clone(hosted, '--depth=1')
    .entropy(['run', '--publish', '--format=json'], { env: hub.env() });
  expect(second.json()).toMatchObject({ unchanged: true, complete: true, branches: { length: 3 } });
  expect(hub.takeWrites()).toEqual([]);

  repo.commit({ 'private.md': 'Not pushed.' });
  const ahead = await repo.entropy(['run', '--publish'], { env: hub.env() });
  expect(ahead).toMatchObject({ code: 2, stderr: expect.stringContaining('a pull request would publish them') });
});

/** Its test script calls this test, says what it can see, and runs until the call is ended. */
async function repoThatCalls() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const repo = makeRepo({
    'package.json': app({ main: 'src/index.js' }),
    'layers.config.ts': "export default { verify: 'node call.cjs' };\n",
    'call.cjs': `const call = require('node:net').connect(${(server.address() as AddressInfo).port}, '127.0.0.1');
      call.resume().write(JSON.stringify({ cwd: process.cwd(), env: process.env }));`,
    'src/index.js': 'console.log(1);\n',
    'src/a/dead.js': 'export const a = 1;\n',
    'src/b/dead.js': 'export const b = 2;\n',
  });
  const nextCall = async () => {
    const [socket]: Socket[] = await once(server, 'connection');
    const ended = new Promise((resolve) => socket.on('error', resolve).on('close', resolve));
    return { ended, ...JSON.parse(String((await once(socket, 'data'))[0])) };
  };
  return { repo, nextCall, answerAll: () => server.on('connection', (socket) => socket.resume().end()) };
}

test("survives Ctrl-C, SIGKILL and a second run at once, and leaves the user's work alone", async () => {
  const { repo, nextCall, answerAll } = await repoThatCalls();
  repo.write({ 'src/index.js': 'stashed' });
  repo.git('stash');
  repo.write({ 'src/index.js': 'staged (', 'untracked.js': '' });
  repo.git('add', 'src/index.js');
  const checkout = () => [
    repo.git('status', '--porcelain', '--branch'),
    repo.git('stash', 'list'),
    repo.git('diff', 'HEAD'),
  ];
  const before = checkout();

  const stray = [];
  for (const signal of ['SIGINT', 'SIGKILL'] as const) {
    const { child, done } = startEntropy(['run'], { cwd: repo.dir, env: { GITHUB_TOKEN: 'ours', DATABASE_URL: 'db' } });
    const { cwd, env, ended } = await nextCall();
    expect(Object.keys(env).filter((name) => /GITHUB|DATABASE/.test(name))).toEqual([]);
    child.kill(signal);
    await Promise.all([done, ended]);
    stray.push(cwd);
    expect(existsSync(cwd)).toBe(signal === 'SIGKILL');
  }

  answerAll();
  const runs = await Promise.all([1, 2].map(() => repo.entropy(['run', 'src/a', '--format', 'json'])));
  expect(runs.map((run) => run.json().unchanged).sort()).toEqual([false, true]);
  expect(runs[0].json().findings).toEqual(runs[1].json().findings);
  expect(stray.filter((dir) => existsSync(dir))).toEqual([]);
  expect(repo.git('worktree', 'list').split('\n')).toHaveLength(1);
  expect(checkout()).toEqual(before);
  const [a, b] = ourBranches(repo);
  expect([a, b]).toEqual(['entropy/dead-code/src--a', 'entropy/dead-code/src--b']);

  repo.git('reset', '-q', '--hard');
  repo.git('switch', '-q', a);
  const amended = (repo.git('commit', '--amend', '-m', 'Mine now'), repo.git('rev-parse', 'HEAD'));
  repo.git('switch', '-q', 'main');
  repo.git('worktree', 'add', '-q', tempDir(), b);
  const checkedOut = repo.git('rev-parse', b);
  repo.commit({ 'README.md': 'The base moves.\n', 'untracked.js': null });
  expect((await repo.entropy(['run'])).stdout).toContain(`A person has worked on ${a}`);
  expect(repo.git('rev-parse', a, b).split('\n')).toEqual([amended, checkedOut]);
});

test('an incomplete scan exits 2 with no score and no branch', async () => {
  const repo = makeRepo({ 'package.json': app(), 'src/index.ts': 'const = ;', 'src/dead.ts': 'export const a = 1;\n' });
  const { code, json } = await repo.entropy(['run', '--format', 'json']);
  expect([code, json()]).toMatchObject([2, { complete: false, score: null, diagnostics: [{ file: 'src/index.ts' }] }]);
  expect(ourBranches(repo)).toEqual([]);
});

test.each([
  ['no repository', () => tempDir(), [], 'Run "git init"'],
  ['no commits', () => makeRepo().dir, [], 'Commit your files first'],
  ['no sources', () => makeRepo({ 'README.md': '' }).dir, [], 'no JavaScript or TypeScript sources'],
  [
    'a misspelt setting',
    () => makeRepo({ 'layers.config.ts': 'export default { pullRequests: { maxOpne: 1 } };' }).dir,
    [],
    'Did you mean "maxOpen"',
  ],
  ['no token', () => makeRepo({ 'a.js': '' }).dir, ['--publish'], 'GITHUB_TOKEN is not set'],
])('%s gets its cause and remedy, and exit 2', async (_, makeDir, flags, remedy) => {
  const result = await startEntropy(['run', makeDir(), ...flags]).done;
  expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(remedy) });
});
