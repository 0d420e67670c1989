import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test, type TestContext } from 'vitest';
import { RARELY, SMALL_REPOSITORY } from '../support/fleet/fleet.ts';
import { startService, until } from '../support/fleet/service.ts';
import { app, makeRepo, startEntropy, tempDir } from '../support/repo.ts';

function daemonFor({ onTestFinished }: TestContext, env = {}) {
  const dataDir = tempDir();
  const fleet = (...args: string[]) => startEntropy(['fleet', ...args, '--data-dir', dataDir]).done;
  const start = (...args: string[]) => {
    const daemon = startService(['schedule', '--data-dir', dataDir, '--triage-cron', 'off', ...args], { env });
    onTestFinished(async () => void (await daemon.stop('SIGKILL')));
    return daemon;
  };
  return { dataDir, fleet, start };
}

function fleetFile(settings: object) {
  const file = path.join(tempDir(), 'fleet.json');
  writeFileSync(file, JSON.stringify(settings));
  return file;
}

const isAlive = (pid: number) =>
  /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout);

test.concurrent('on a schedule of seconds it fires, skips an unchanged repository, stops cleanly and makes up one missed run', async (context) => {
  const repo = makeRepo(SMALL_REPOSITORY);
  const { start, fleet } = daemonFor(context);
  const args = [repo.dir, '--cron', '* * * * * *'];
  const daemon = start(...args, '--port', '0', '--grace-seconds', '170');
  await daemon.waitFor('job started', {}, 2);
  expect(daemon.seen.stdout).toMatch(/nightly +\* \* \* \* \* \* +\d{4}-\d\d-\d\d \d\d:\d\d:\d\d/);
  expect(await daemon.get('/healthz')).toEqual({ status: 200, text: 'ok\n' });
  expect((await daemon.get('/metrics')).text).toContain('entropy_jobs_total{kind="nightly",outcome="done"} 1');
  expect(daemon.logged('serving /healthz and /metrics')[0].host).toBe('127.0.0.1');

  const { code, stderr } = await daemon.stop();
  expect(code).toBe(0);
  // Each run that started was finished, before the next began.
  expect(stderr.match(/job \w+/g)!.join()).toMatch(/^job started,job ended(,job started,job ended)+$/);
  expect(daemon.logged('job ended').slice(0, 2)).toMatchObject([{ outcome: 'done' }, { outcome: 'unchanged' }]);
  expect(repo.git('branch', '--list', 'entropy/*')).not.toBe('');
  expect(repo.git('status', '--porcelain')).toBe('');

  const stopped = Date.now();
  expect((await fleet('status')).stdout).toMatch(/unchanged +\d+(\.\d)? [A-F] +0/);
  await until(() => Date.now() > stopped + 2000);
  const again = start(...args, '--once');
  expect((await again.done).code).toBe(0);
  expect(again.logged('making up a missed run')).toHaveLength(1);
  expect(again.logged('job ended')).toMatchObject([{ outcome: 'unchanged' }]);
});

test.concurrent('a run whose timer is late still takes place', async (context) => {
  const repo = makeRepo(SMALL_REPOSITORY);
  const { start, fleet } = daemonFor(context);
  const daemon = start(repo.dir, '--cron', 'off', '--triage-cron', `${(new Date().getSeconds() + 6) % 60} * * * * *`);
  const due = Date.parse(
    await until(async () => (await fleet('status', '--format', 'json')).json().repositories[0]?.triage.nextRun),
  );
  daemon.child.kill('SIGSTOP');
  await until(() => Date.now() > due + 2500);
  daemon.child.kill('SIGCONT');
  expect(await daemon.waitFor('job ended')).toMatchObject({ kind: 'triage', outcome: 'done', breachedGaps: 0 });
  expect(Date.parse(daemon.logged('job started')[0].time)).toBeLessThan(due + 60_000);
});

test.concurrent('a job that hangs or swells is ended with all its processes, and an abandoned one stays owed', async (context) => {
  const pidFile = path.join(tempDir(), 'pid');
  const hang = 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);';
  const stuck = (first = '') =>
    makeRepo({ ...SMALL_REPOSITORY, 'layers.config.js': `${first}\n${hang}\nexport default {};\n` });
  const repositories = [
    { repo: stuck('globalThis.kept = Buffer.alloc(500e6, 1);').dir, memoryMb: 500 },
    { repo: stuck().dir, timeoutMinutes: 0.02 },
    {
      repo: stuck(`import fs from 'node:fs';\nfs.writeFileSync(${JSON.stringify(pidFile)}, String(process.pid));`).dir,
    },
  ];
  const { start, fleet } = daemonFor(context);
  const daemon = start('--fleet', fleetFile({ cron: RARELY, repositories }), '--now', '--grace-seconds', '0');
  const pid = await until(() => existsSync(pidFile) && Number(readFileSync(pidFile, 'utf8')));
  expect((await daemon.stop()).code).toBe(0);
  await until(() => !isAlive(pid));
  expect(daemon.logged('job ended')).toMatchObject([
    { outcome: 'failed', error: expect.stringContaining('more than 500 MB') },
    { outcome: 'failed', error: expect.stringContaining('more than 0.02 minutes') },
  ]);
  expect(daemon.logged('job abandoned')).toMatchObject([{ repository: repositories[2].repo }]);

  expect((await fleet('failed')).stdout).toContain('Raise memoryMb');
  expect((await fleet('retry', repositories[1].repo)).stdout).toContain('Queued 1 job');
  const status = (await fleet('status', '--format', 'json')).json().repositories;
  expect(Date.parse(status.find(({ repository }) => repository === repositories[2].repo).nightly.nextRun)).toBeLessThan(
    Date.now(),
  );
});

test.concurrent('a clone is installed without scripts, sees only the variables allowed, follows its origin and keeps its history when evicted', async (context) => {
  const seen = tempDir();
  const scripts = {
    test: `node -e "require('helper')" && env > ${seen}/env`,
    postinstall: `touch ${seen}/scripts-ran`,
  };
  const dependencies = { helper: 'file:helper' };
  const packages = {
    '': { dependencies },
    helper: { version: '1.0.0' },
    'node_modules/helper': { resolved: 'helper', link: true },
  };
  const origin = makeRepo({
    ...SMALL_REPOSITORY,
    'package.json': app({ main: 'src/index.js', scripts, dependencies }),
    'package-lock.json': { name: 'app', lockfileVersion: 3, packages },
    'helper/package.json': { name: 'helper', version: '1.0.0' },
    'helper/index.js': 'module.exports = 1;\n',
    'layers.config.js':
      "export default { env: ['SHARED', 'PRIVATE', 'SSH_AUTH_SOCK'], rules: { 'dead/dependency': 'off' } };\n",
  });
  const { start, dataDir } = daemonFor(context, {
    SHARED: 'yes',
    PRIVATE: 'no',
    SSH_AUTH_SOCK: path.join(seen, 'none'),
  });
  const run = async (...flags: string[]) => {
    const daemon = start(`file://${origin.dir}`, '--once', ...flags);
    expect(await daemon.done).toMatchObject({ code: 0 });
    expect(daemon.logged('job ended')).toMatchObject([{ outcome: 'done' }]);
  };
  await run('--now', '--allow-env', 'SHARED', '--max-disk-gb', '0');
  expect(readdirSync(seen)).toEqual(['env']);
  expect(readFileSync(`${seen}/env`, 'utf8').match(/^(SHARED|PRIVATE|SSH_AUTH_SOCK)=.*/gm)).toEqual(['SHARED=yes']);

  const clone = path.join(dataDir, 'clones', readdirSync(path.join(dataDir, 'clones'))[0]);
  expect(readdirSync(clone)).toEqual(['git']);
  writeFileSync(path.join(clone, 'git/index.lock'), '');
  origin.git('branch', '-m', 'trunk');
  const head = origin.commit({ 'src/unused.js': null });
  await run('--now', '--allow-install-scripts');
  expect(readdirSync(seen)).toContain('scripts-ran');
  expect(origin.git('-C', `${clone}/work/checkout`, 'log', '-1', '--format=%H %D')).toMatch(`${head} HEAD -> trunk`);
  expect(Number(origin.git('--git-dir', `${clone}/git`, 'rev-list', '--count', 'entropy-state'))).toBeGreaterThan(1);
});
