import { expect, test } from 'vitest';
import { listGaps } from '../../../src/jobs/gaps/desk.ts';
import { spreadDraft } from '../../../src/jobs/gaps/filing/drafts.ts';
import { reportGap } from '../../../src/jobs/gaps/open.ts';
import { findUncasedFixes, groupFixes } from '../../../src/jobs/gaps/filing/uncased-fixes.ts';
import { runNightly } from '../../../src/jobs/run/nightly.ts';
import { openRepository } from '../../../src/workspace/git.ts';
import { app, makeRepo, settingsText } from '../../support/repo.ts';
import { CASE, day, FIXED, HOLLOW, makeWorld, REAL, shop, testFile } from './support.ts';

const LAYERS = `export default {
  layers: [{ name: 'repo', paths: ['src/repo/**'] }, { name: 'ui', paths: ['src/ui/**'] }],
  gaps: { maxNew: 1 },
};\n`;

test('error findings become one gap a rule, within the allowance, and close when a complete scan has lost them', async () => {
  const secret = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_');
  const { repo, repository, hub, hosted, client, person, at, writesOf } = await makeWorld('github', {
    'package.json': app({ main: 'src/repo/orders.js' }),
    'layers.config.ts': LAYERS,
    'src/repo/orders.js': `import { show } from '../ui/show.js';\nimport './missing.js';\nshow('${secret}');\n`,
    'src/ui/show.js': 'export const show = (text) => process.stdout.write(text);\n',
  });
  const night = (days: number) => (
    hub.setTime(day(days)),
    runNightly(repository, { github: client(), now: day(days) })
  );
  const gaps = () => hosted.issues.filter(({ labels }) => labels.includes('harness-gap'));
  const states = () => gaps().map(({ title, state }) => `${title.split(':')[0]} ${state}`);

  await night(0);
  expect(states()).toEqual(['layers/direction open']);
  expect(gaps()[0].body).toMatch(/Fix due 2024-03-15 00:00 UTC[^]*src\/repo\/orders\.js:1/);
  expect(await writesOf(() => night(0.1))).toBe(0);
  await night(1);
  expect(states()).toEqual(['layers/direction open', 'imports/unresolved open']);

  await person().issues.update({ ...at, issue_number: gaps()[0].number, state: 'closed' });
  await person().issues.update({ ...at, issue_number: gaps()[1].number, state: 'closed', state_reason: 'not_planned' });
  await night(2);
  expect(states()).toEqual(['layers/direction open', 'imports/unresolved closed']);

  const push = (text: string) => {
    repo.commit({ 'src/repo/orders.js': text });
    repo.git('push', '-q', hosted.dir, 'main');
  };
  push('import {{{ from\n');
  expect((await night(3)).complete).toBe(false);
  expect(states()[0]).toBe('layers/direction open');
  push("import './missing.js';\n");
  await night(4);
  expect(states()).toEqual(['layers/direction closed', 'imports/unresolved closed']);
  expect(JSON.stringify(hosted.issues)).not.toMatch(/exposure\/|wWPw5k4a/);
});

test('a fix with no case is filed, and the pull request that brings its case closes it and yields a lesson', async () => {
  const { repo, repository, hub, hosted, client, person, at, desk } = await makeWorld(
    'github',
    shop({ 'src/old.js': '1;\n' }),
  );
  const night = (days: number) => (
    hub.setTime(day(days)),
    runNightly(repository, { github: client(), now: day(days) })
  );
  const gaps = async () => (await listGaps(await desk(9))).gaps;
  const push = (branch = 'main') => repo.git('push', '-q', hosted.dir, `HEAD:refs/heads/${branch}`);
  const merge = async (head: string, text: string, id: string) => {
    repo.commit({ [CASE]: text }, `Test the cart (${head})`);
    push(head);
    const { data } = await person().pulls.create({
      ...at,
      head,
      base: 'main',
      title: 'Test',
      body: `Closes #${id}\n\ncheck: true`,
    });
    await person().pulls.merge({ ...at, pull_number: data.number });
    repo.git('pull', '-q', '--ff-only', hosted.dir, 'main');
  };

  repo.commit({ 'src/old.js': null }, 'fix: a fault from before the first run');
  push();
  await night(0);
  expect(await gaps()).toEqual([]);
  repo.commit({ 'src/cart/total.js': FIXED }, 'fix(cart): start the sum at zero');
  push();
  await night(1);
  const [{ id, title, sla }] = await gaps();
  expect([title, sla.fix.status]).toEqual(['No case for "fix(cart): start the sum at zero"', 'met']);

  await merge('hollow', testFile(HOLLOW), id);
  await night(2);
  expect(hosted.issues[Number(id) - 1].comments.at(-1)!.body).toMatch(/Reopened.*passes on the fix's parent too/);
  await merge('real', testFile(HOLLOW, REAL), id);
  await night(3);
  expect(await gaps()).toMatchObject([{ state: 'closed', case: CASE, sla: { case: { status: 'met', days: 1 } } }]);
  const lessons = hosted.issues.find(({ pull }) => pull?.branch === 'entropy/lessons')!;
  expect(hosted.git('show', 'entropy/lessons:docs/lessons/cart.md')).toContain(`Gap: #${id}`);

  await person().pulls.update({ ...at, pull_number: lessons.number, state: 'closed' });
  await night(4);
  expect(hosted.issues.filter(({ pull }) => pull?.branch === 'entropy/lessons')).toHaveLength(1);
});

test('with no account, a refactor that fails its checks leaves a gap, and a commit closes one by naming it', async () => {
  const settings = {
    rules: { 'dead/file': 'error' },
    verify: ['test -f src/unused.js'],
    gaps: { check: 'node --test {file}' },
  };
  const files = {
    'layers.config.ts': settingsText(settings),
    'src/unused.js': 'export const a = 1;\n',
  };
  const { repo, repository, desk } = await makeWorld('local', shop(files));
  const { id } = await reportGap(await desk(0), { title: 'An empty cart crashes', severity: 'low' });
  repo.commit(
    { 'src/cart/total.js': FIXED, "test/it's $(odd).test.js": testFile(REAL) },
    `fix: empty cart\n\nCloses ${id}`,
  );
  const { gaps, branches } = await runNightly(repository, { now: day(1) });
  expect(gaps!.gaps.map(({ title, state }) => `${title}: ${state}`)).toEqual([
    'dead/file: 1 error that no refactor fixes: open',
    'An empty cart crashes: closed',
  ]);
  expect(branches.map(({ branch }) => branch)).toEqual(['entropy/lessons']);
});

test('only fixes that a case could have caught count, and those of one file go together', async () => {
  const repo = makeRepo({ 'src/a.ts': 'a(0);\n' });
  const start = repo.git('rev-parse', 'HEAD');
  repo.commit({ 'src/a.ts': 'a(1);\n' }, 'Fix(a): first try');
  repo.commit({ 'src/a.ts': 'a(2);\n' }, 'Revert "feat: count from one"');
  repo.commit({ 'src/a.ts': '// Why.\nconsole.log(2);\na( 2 as number );\n' }, 'fix: explain a');
  repo.commit({ 'src/b.ts': 'b();\n' }, 'fix: typo in b');
  repo.commit({ 'src/c.ts': 'c();\n', 'src/c.test.ts': 'c();\n' }, 'fix: with its test');
  repo.commit({ 'src/d.ts': 'd();\n' }, 'fix: tested afterwards');
  repo.commit({ 'tests/d.spec.ts': 'd();\n' }, 'test: d');
  repo.commit({ 'src/Menu.tsx': 'menu();\n' }, 'fix: icon of the menu');
  repo.commit({ 'README.md': 'Text\n' }, 'fix: no source');
  repo.git('switch', '-qc', 'side');
  repo.commit({ 'src/e.ts': 'e();\n' }, 'fix: tested in its pull request');
  repo.commit({ 'e2e/flow.ts': 'e();\n' }, 'Add a flow');
  repo.git('switch', '-q', 'main');
  repo.git('merge', '-q', '--no-ff', 'side');
  repo.commit({ 'src/odd näme.ts': 'f();\n' }, 'fix!: another file');
  const groups = groupFixes(await findUncasedFixes(await openRepository(repo.dir), [`${start}..HEAD`]));
  expect(groups.map((group) => group.map(({ subject }) => subject))).toEqual([
    ['Fix(a): first try', 'Revert "feat: count from one"'],
    ['fix!: another file'],
  ]);
});

test('the gap for a spreading pattern names its origin and suggests a house rule', () => {
  const origin = {
    file: 'src/a.ts',
    line: 3,
    commit: 'a'.repeat(40),
    date: '2024-01-02T00:00:00Z',
    subject: 'Add @bob',
  };
  const copies = [{ ...origin, file: 'src/b.ts' }];
  const spread = {
    id: 'x',
    rule: 'duplicates/clone',
    origin,
    copies,
    files: 2,
    rate: 1,
    fix: 'Import it.',
    fingerprints: [],
  };
  const { title, symptom } = spreadDraft(spread, [{ fingerprint: 'f', symbol: 'parseDate' } as any]);
  expect(title).toBe('duplicates/clone is spreading from src/a.ts');
  expect(symptom).toMatch(/began at `src\/a\.ts:3` in a{40}[^]*id: "reuse-parse-date"[^]*except: \["src\/a\.ts"\]/);
  expect(symptom).not.toContain('@bob');
});
