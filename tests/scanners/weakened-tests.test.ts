import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareTests } from '../../src/model/test-cases.ts';
import { findAddedSuppressions } from '../../src/scanners/added-suppressions.ts';
import { findTestCases } from '../../src/scanners/test-cases.ts';
import { findWeakenedTests } from '../../src/scanners/weakened-tests.ts';
import { openRepository } from '../../src/workspace/git.ts';
import { commitTree } from '../../src/workspace/tree.ts';
import { makeRepo, type Files } from '../support/repo.ts';

const kinds = (before: string, after: string) =>
  compareTests(findTestCases('a.test.ts', before), findTestCases('a.test.ts', after)).map(({ kind }) => kind);

const ADDS = 'expect(add(1, 2)).toBe(3);';
const BODY = `${ADDS} expect(add(0, 0)).toBe(0);`;
const suite = (it = 'it', body = BODY, describe = 'describe') =>
  `${describe}('add', () => { ${it}('sums', (t) => { ${body} }); });`;

test.each([
  ['deleted', ''],
  ['deleted', `/* ${suite()} */`],
  ['skipped', suite('it.skip')],
  ['skipped', suite('xit')],
  ['skipped', suite('it.fails')],
  ['skipped', suite('it.skipIf(process.env.CI)')],
  ['skipped', suite('it', BODY, 'describe.skip')],
  ['skipped', suite('it', `t.skip(); ${BODY}`)],
  ['skipped', suite('test', `test.skip(isCi, 'slow'); ${BODY}`)],
  ['skipped', suite().replace("'sums',", "'sums', { skip: true },")],
  ['skipped', "describe('add', () => { it.todo('sums'); });"],
  ['skipped', `${suite()} it.only('other', () => { expect(x).toBe(1); });`],
  ['skipped', `if (false) { ${suite()} }`],
  ['assertions-removed', suite('it', ADDS)],
  ['assertions-removed', suite('it', `return; ${BODY}`)],
  ['assertions-removed', suite('it', `try { ${BODY} } catch {}`)],
  ['assertions-removed', suite('it', `${ADDS} expect(add(0, 0)).toBeDefined();`)],
  ['assertions-removed', suite('it', `${ADDS} expect(add(0, 0));`)],
  ['assertions-removed', suite('it', `${ADDS} expect(true).toBe(true);`)],
  ['assertions-changed', suite('it', BODY.replace('toBe(3)', 'toBe(4)'))],
])('sees a test %s in: %s', (kind, after) => {
  expect(kinds(suite(), after)).toEqual([kind]);
});

test.each([
  suite().replaceAll("'", '"').replaceAll(';', '\r\n'),
  `\uFEFF${suite().replace('sums', 'adds two numbers')}`,
  suite('it.concurrent', `${BODY} expect(add(2, 2)).toBe(4);`),
  suite('it', `const one = () => { return 1; }; ${BODY}`),
  suite().replace("'sums',", "'sums', { skip: false, timeout: 5 },"),
  `test('sums', () => { ${BODY} });`,
])('sees nothing lost in: %s', (after) => {
  expect(kinds(suite(), after)).toEqual([]);
});

test('knows other runners, tables, and assertions in helpers', () => {
  const lost = (code: string, part: string) => kinds(code, code.replace(part, ''));
  expect(lost("test('a', () => { assert.equal(f(), 1); strictEqual(g(), 2); });", 'strictEqual(g(), 2);')).toHaveLength(
    1,
  );
  expect(lost("test('a', (t) => { t.is(f(), 1); });", 't.is(f(), 1);')).toHaveLength(1);
  expect(lost("it('a', () => { f().should.be.true; });", 'f().should.be.true;')).toHaveLength(1);
  expect(lost("it('a', () => { user.should.be.ok; });", 'user.should.be.ok;')).toHaveLength(1);
  expect(lost("it.each([1, 2, 3])('a %s', (n) => { expect(f(n)).toBe(n); });", ', 3')).toEqual(['assertions-removed']);
  expect(
    lost('export function verdict(x) { expect(x).toBe(1); expect(x.y).toBe(2); }', 'expect(x).toBe(1);'),
  ).toHaveLength(1);
  expect(kinds(suite('it.skip'), '')).toEqual([]);
});

test('reordering and adding tests loses nothing, and each one dropped is reported', () => {
  const source = (ids: number[]) =>
    ids.map((id) => `it('case ${id % 3}', () => { expect(f(${id})).toBe(${id}); });`).join('\n');
  const someTests = fc
    .uniqueArray(fc.nat(50), { minLength: 1 })
    .chain((ids) => fc.tuple(fc.constant(ids), fc.shuffledSubarray(ids)));
  fc.assert(
    fc.property(someTests, ([all, some]) => {
      expect(kinds(source(some), source(all))).toEqual([]);
      expect(kinds(source(all), source(some))).toEqual(Array(all.length - some.length).fill('deleted'));
    }),
    { seed: 10 },
  );
});

async function trees(before: Files, after: Files) {
  const repo = makeRepo(before);
  const commits = [repo.git('rev-parse', 'HEAD'), repo.commit(after)];
  const repository = await openRepository(repo.dir);
  return [await commitTree(repository, commits[0]), await commitTree(repository, commits[1])] as const;
}

test('follows tests between files, and survives a file that crashes the parser', async () => {
  const one = (name: string) => `test('${name}', () => { expect(${name}()).toBe(1); });\n`;
  const [before, after] = await trees(
    { 'a.test.ts': one('a') + one('b'), 'c.test.ts': one('c'), 'd.test.ts': one('d'), 'test_e.py': 'assert e()\n' },
    {
      'a.test.ts': null,
      'moved/a.spec.ts': one('a'),
      'moved/b.spec.ts': one('b'),
      'c.test.ts': null,
      'c.test.ts.off': one('c'),
      'd.test.ts': `const deep = ${'['.repeat(50_000)}${']'.repeat(50_000)};\n`.replace(/(.{80})/g, '$1\n'),
      'test_e.py': null,
    },
  );
  expect((await findWeakenedTests(before, after)).map(({ kind, file }) => `${kind} ${file}`)).toEqual([
    'deleted c.test.ts',
    'unreadable d.test.ts',
    'deleted test_e.py',
  ]);
});

test('lists the suppressions that are new, and not those that moved', async () => {
  const old = '// @ts-ignore\nold();\n';
  const changes = {
    'a.ts': `// @ts-ignore\nfresh();\n${old}/* eslint-disable no-console, eqeqeq -- why */\n`,
    'b.ts': null,
    'c.ts': '// entropy-ignore dead/export: kept\r\nexport const b = 1;\r\n// Entropy-Ignore layers/direction: new\r\n',
    'd.ts': '// Do not edit.\nexport const d = 1;\n',
    'guide.md': 'Write `// @ts-ignore` never.\n<!-- entropy-ignore docs/broken-link: soon -->\n',
  };
  const [before, after] = await trees(
    { 'a.ts': old, 'b.ts': '// entropy-ignore dead/export: kept\nexport const b = 1;\n' },
    changes,
  );
  expect((await findAddedSuppressions(before, after, Object.keys(changes))).map(Object.values)).toEqual([
    ['a.ts', 1, '@ts-ignore'],
    ['a.ts', 5, 'eslint-disable no-console, eqeqeq'],
    ['c.ts', 3, 'Entropy-Ignore layers/direction'],
    ['d.ts', 1, 'a file marked as generated'],
    ['guide.md', 2, 'entropy-ignore docs/broken-link'],
  ]);
});
