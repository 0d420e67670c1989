import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { expect, test } from 'vitest';
import { startFleet } from '../support/fleet/fleet.ts';
import { freePort } from '../support/fleet/redis.ts';
import { startService, until } from '../support/fleet/service.ts';
import { need } from '../support/programs.ts';
import { makeRepo, startEntropy, tempDir } from '../support/repo.ts';

test.concurrent('registering is repeatable, spreads the start times and removes stale schedulers', async (context) => {
  need('redis-server', context);
  const fleet = await startFleet();
  context.onTestFinished(fleet.close);
  const register = async (...repositories: string[]) => {
    const registrar = fleet.registrar({ triageCron: '0 0 1 1 *', repositories }, '--once');
    expect((await registrar.done).code).toBe(0);
    return registrar.logged('schedulers updated')[0];
  };
  expect(await register('acme/a', 'acme/b', 'git@example.com:acme/c.git')).toMatchObject({ registered: 6, queued: 0 });
  expect(await register('acme/a', 'acme/b')).toMatchObject({ registered: 0, queued: 0, removed: 2 });
  const status = await fleet.status();
  expect(status.map(({ repository }) => repository)).toEqual(['acme/a', 'acme/b']);
  const starts = status.map(({ nightly }) => nightly.nextRun);
  expect(new Set(starts).size).toBe(2);
  for (const start of starts) expect(start).toMatch(/-02-29T00:/);
  expect(await fleet.redis.use((client) => client.zcard('entropy:jobs:delayed'))).toBe(4);

  const wrong = await startEntropy(['fleet', 'status', '--redis', fleet.redis.url.replace('//', '//:hunter2@')]).done;
  expect(wrong).toMatchObject({ code: 2, stderr: expect.stringMatching(/^(?!.*hunter2).*WRONGPASS/) });

  const url = fleet.redis.url.replace('//', `//:${fleet.secrets()[0]}@`);
  const worker = startService(['worker', '--redis', url, '--data-dir', tempDir()]);
  fleet.services.push(worker);
  await worker.waitFor('worker ready');
  expect(execFileSync('ps', ['-o', 'args=', '-p', String(worker.child.pid)], { encoding: 'utf8' }).trim()).toBe(
    'entropy worker',
  );
});

test.concurrent('passing faults are retried and bad settings are not; failures can be listed and retried', async (context) => {
  need('redis-server', context);
  const fleet = await startFleet();
  context.onTestFinished(fleet.close);
  const repo = makeRepo({
    'src/index.js': 'export const a = 1;\n',
    'layers.config.js': 'export default { layer: [] };\n',
  });
  const bad = fleet.hub.host(repo, 'acme/bad');
  fleet.hostMany(1);
  fleet.hub.fault = ({ path }) => (path.startsWith('/acme/app-1.git') ? '502' : undefined);
  const worker = fleet.worker('one', ['--concurrency', '2', '--port', '0']);
  await fleet.registrar({ repositories: ['acme/bad', 'acme/app-1', 'acme/missing'], attempts: 3 }, '--now', '--once')
    .done;
  await worker.waitFor('job ended', { outcome: 'failed' }, 3);
  expect((await fleet.command('failed', '--format', 'json')).json().failed).toMatchObject([
    { repository: 'acme/app-1', attempts: 3, error: expect.stringContaining('502') },
    { repository: 'acme/bad', attempts: 1, error: expect.stringContaining('Did you mean "layers"?') },
    { repository: 'acme/missing', attempts: 1, error: expect.stringContaining('not installed') },
  ]);

  repo.commit({ 'layers.config.js': null });
  repo.git('push', '-q', bad.dir, 'main');
  expect((await fleet.command('retry', 'Acme/Bad')).stdout).toContain('Queued 1 job');
  await worker.waitFor('job ended', { repository: 'acme/bad', outcome: 'done' });
  const { stdout } = await fleet.command('status');
  expect(stdout).toMatch(/acme\/bad .* done +\d+(\.\d)? [A-F] +0 /);
  expect(stdout).toContain('2 repositories failed');
  expect(fleet.hub.takeWrites()).toEqual([]);

  expect((await worker.get('/metrics')).text).toMatch(/entropy_queue_jobs\{state="delayed"\} 3/);
  await fleet.redis.stop();
  await until(async () => (await worker.get('/healthz')).status === 503);
  expect((await worker.get('/metrics')).text).toContain('entropy_jobs_total{kind="nightly",outcome="retrying"} 2');
  await fleet.redis.start();
  await until(async () => (await worker.get('/healthz')).status === 200);
  expect((await worker.stop()).code).toBe(0);
});

test.concurrent('schedulers fire, two workers never hold one repository, and a stopped worker hands its job back', async (context) => {
  need('redis-server', context);
  const fleet = await startFleet();
  context.onTestFinished(fleet.close);
  fleet.hostMany(1);
  const flags = ['--concurrency', '2', '--grace-seconds', '0', '--lease-seconds', '8'];
  const workers = [fleet.worker('one', flags), fleet.worker('two', flags)];
  const all = (msg: string) => workers.flatMap((worker) => worker.logged(msg));
  await Promise.all(workers.map((worker) => worker.waitFor('worker ready')));

  // The first job is held at its first use of git, while the scheduler goes on firing.
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  fleet.hub.fault = ({ operation }) => (operation === 'git/fetch' ? held : undefined);
  await fleet.registrar({ repositories: ['acme/app-1'], cron: 'off', triageCron: '* * * * * *' }, '--publish', '--once')
    .done;
  await until(() => all('job started').length > 0);
  await until(async () => (await fleet.redis.use((client) => client.zcard('entropy:jobs:delayed'))) > 2);
  expect(all('job started')).toHaveLength(1);

  const busy = workers.find((worker) => worker.logged('job started').length > 0)!;
  expect((await busy.stop()).code).toBe(0);
  expect(busy.logged('job abandoned')).toHaveLength(1);
  release();
  expect(await until(() => all('job ended')[0])).toMatchObject({ kind: 'triage', outcome: 'done', attempt: 1 });
});

test.concurrent('bad input gets a prompt error that names the remedy', async (context) => {
  const silent = createServer(() => {}).listen(0, '127.0.0.1');
  await once(silent, 'listening');
  context.onTestFinished(() => void silent.close());
  const closed = `redis://127.0.0.1:${await freePort()}`;
  const { dir: cwd } = makeRepo({ 'fleet.yml': 'repositories: [a/b\n' });
  const cases: [string[], string][] = [
    [['worker', '--redis', `redis://127.0.0.1:${(silent.address() as AddressInfo).port}`], 'no answer in 5 seconds'],
    [['schedule', '--redis', closed, 'acme/shop'], 'ECONNREFUSED'],
    [['fleet', 'status', '--redis', 'somewhere'], 'must be a URL such as'],
    [['worker'], 'Give --redis URL'],
    [['schedule', '--cron', '0 25 * * *'], 'not a usable cron expression'],
    [['schedule', '--fleet', 'fleet.yml'], 'Cannot read the fleet file fleet.yml'],
    [['schedule', '--publish'], '--publish needs a login'],
    [['schedule', '--discover'], 'needs a GitHub App'],
  ];
  const env = { ENTROPY_DATA_DIR: tempDir() };
  const results = await Promise.all(cases.map(([args]) => startEntropy(args, { cwd, env }).done));
  expect(results).toMatchObject(
    cases.map(([, text]) => ({ code: 2, stdout: '', stderr: expect.stringContaining(text) })),
  );
});
