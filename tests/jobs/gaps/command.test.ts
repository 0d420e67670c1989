import { expect, onTestFinished, test, vi } from 'vitest';
import { closeGap } from '../../../src/jobs/gaps/proof/close.ts';
import { readGaps } from '../../../src/jobs/gaps/desk.ts';
import { reportGap } from '../../../src/jobs/gaps/open.ts';
import { makeRepo } from '../../support/repo.ts';
import { CASE, CHECK, FIXED, HOLLOW, makeWorld, REAL, shop, testFile } from './support.ts';

test('the command line opens, lists, updates and closes gaps, and leaves the checkout alone', async () => {
  const repo = makeRepo(shop());
  const gap = (...args: string[]) => repo.entropy(['gap', ...args]);
  const open = ['open', '--title', 'Crash \x1b[31m $(id)', '--severity', 'P0', '--detected', '2 January 2024'];
  const [first, second] = await Promise.all([gap(...open), gap(...open)]);
  const id = first.stdout.trim();
  expect([id, second.stdout.trim()]).toEqual([expect.stringMatching(/^G-[\da-f]{6}$/), id]);
  const listed = await gap('list', '--format', 'json', '--fail-on-breach');
  const sla = {
    fix: { due: '2024-01-03T00:00:00.000Z', status: 'breached' },
    case: { due: '2024-01-04T00:00:00.000Z' },
  };
  expect([listed.code, listed.json().gaps]).toMatchObject([1, [{ id, severity: 'critical', state: 'open', sla }]]);

  expect(await gap(...open.slice(0, -1), '01/02/2024')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('day/month'),
  });
  expect(await gap('update', 'G-000000', '--pause')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no local gap'),
  });
  expect((await gap('update', id.toLowerCase(), '--severity', 'low')).stdout).toBe(`${id} severity set to low\n`);

  repo.commit({ 'src/cart/total.js': FIXED });
  repo.write({ [CASE]: testFile(REAL) });
  const close = (fix: string) => gap('close', id, '--fix', fix, '--case', `./${CASE}`, '--check', CHECK);
  expect(await close('HEAD')).toMatchObject({ code: 1, stdout: expect.stringContaining('taken from HEAD') });
  repo.commit();
  expect((await close('HEAD~')).code).toBe(0);
  const table = await gap('list', '--fail-on-breach');
  expect([table.code, table.stdout]).toEqual([
    0,
    expect.stringMatching(/low +closed +breached +breached[^]*0% attainment, median/),
  ]);
  expect([repo.git('status', '--porcelain'), repo.git('worktree', 'list').includes('\n')]).toEqual(['', false]);
});

test('a case proves nothing if it cannot start on the parent, or if the check fails without it', async () => {
  const { repo, desk } = await makeWorld('local');
  await reportGap(await desk(0), { title: 'Crash', severity: 'low' });
  const fix = repo.commit({
    'src/cart/total.js': `${FIXED}export const isEmpty = () => true;\n`,
    'src/cart/new.js': '',
    'test/helper.js': 'export const empty = [];\n',
    'test/module.test.js': testFile("import '../src/cart/new.js';", HOLLOW),
    'test/name.test.js': testFile("test('new', () => cart.isEmpty());"),
    'test/hollow.test.js': testFile(HOLLOW),
    'test/broken.test.js': testFile("test('never', () => assert.fail());"),
    [CASE]: testFile("import { empty } from './helper.js';", REAL.replace('[]', 'empty')),
  });
  const refusal = async (file: string, check = `node --test ${file}`) => {
    const now = await desk(1);
    const verdict = await closeGap(now, (await readGaps(now))[0], { fix, case: file, check });
    return 'refusal' in verdict ? verdict.refusal : undefined;
  };
  expect(await refusal('test/module.test.js')).toMatch(/could not start.*ERR_MODULE_NOT_FOUND/);
  expect(await refusal('test/name.test.js')).toMatch(/could not start.*isEmpty is not a function/);
  expect(await refusal('test/hollow.test.js', 'test -f src/cart/new.js')).toContain('even without the case');
  expect(await refusal('test/broken.test.js')).toBe('The check fails on the fix too.');
  expect(await refusal(CASE, 'no-such-runner')).toContain('could not start on the fix');
  expect(await refusal(CASE)).toBeUndefined();
});

test('a refusal, which the nightly run posts, quotes no credential that the check printed', async () => {
  vi.stubEnv('SHOP_KEY', 'correct-horse-battery');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { repo, desk } = await makeWorld('local', shop({ 'layers.config.ts': "export default { env: 'SHOP_KEY' };" }));
  await reportGap(await desk(0), { title: 'Crash', severity: 'low' });
  const fix = repo.commit({ 'src/cart/total.js': FIXED, [CASE]: testFile(REAL) });
  const url = ['postgres://shop', 'Zq8vLw2mXr5T@db.shop.net/orders'].join(':');
  const check = `echo "Startup Error: $SHOP_KEY ${url}"; exit 1`;
  const now = await desk(1);
  const quoted = 'Startup Error: *** postgres://shop:[secret]@db.shop.net/orders';
  expect(await closeGap(now, (await readGaps(now))[0], { fix, case: CASE, check })).toEqual({
    refusal: `The check could not start on the fix: ${quoted}`,
    output: quoted,
  });
});

test('a house rule can be the case, and switching it off or skipping a test reopens the gap', async () => {
  const { repo, desk, triage } = await makeWorld(
    'local',
    shop({ 'src/stamp.js': 'export const stamp = Date.now();\n' }),
  );
  for (const title of ['Clock', 'Cart'])
    await reportGap(await desk(title === 'Clock' ? 0 : 0.1), { title, severity: 'low', steps: 'Run' });
  const fix = repo.commit({ 'src/stamp.js': 'export const stamp = 0;\n', 'src/cart/total.js': FIXED });
  const rule = (id: string, pattern: string) =>
    `{ id: '${id}', pattern: '${pattern}', message: 'No.', fix: 'Pass it in.' }`;
  const custom = `custom: [${rule('use-clock', 'Date.now()')}, ${rule('no-eval', 'eval($A)')}]`;
  repo.commit({ 'layers.config.ts': `export default { ${custom} };\n`, [CASE]: testFile(HOLLOW, REAL) });
  const now = await desk(1);
  const [clock, cart] = await readGaps(now);
  expect(await closeGap(now, clock, { fix, case: 'custom/no-eval' })).toHaveProperty('refusal');
  expect(await closeGap(now, clock, { fix, case: 'layers.config.ts' })).toMatchObject({
    proof: { rules: ['custom/use-clock'] },
  });
  expect(await closeGap(now, cart, { fix, case: CASE, check: 'npm test' })).toHaveProperty('proof');

  repo.commit({
    'layers.config.ts': `export default { ${custom}, env: [] };\n`,
    [CASE]: testFile(REAL.replace('nothing', 'zero')),
  });
  expect(await triage(2)).toEqual([]);
  repo.commit({
    'layers.config.ts': `export default { ${custom}, rules: { 'custom/*': 'off' } };\n`,
    [CASE]: testFile(HOLLOW, REAL.replace('test(', 'test.skip(')),
  });
  expect((await triage(3)).filter((did) => did.startsWith('reopened'))).toEqual([
    expect.stringContaining('custom/use-clock was removed or switched off'),
    expect.stringContaining('"an empty cart costs nothing" no longer always runs'),
  ]);
});
