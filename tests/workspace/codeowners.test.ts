import { expect, test } from 'vitest';
import { parseCodeowners, readCodeowners } from '../../src/workspace/codeowners.ts';
import { openRepository } from '../../src/workspace/git.ts';
import { workingTree } from '../../src/workspace/tree.ts';
import { makeRepo } from '../support/repo.ts';

test.each([
  ['*', 'a/.b/c.ts', true],
  ['*.js', 'a/b.js', true],
  ['*.js', 'a/b.jsx', false],
  ['/build/logs/', 'build/logs/a/b.txt', true],
  ['/build/logs/', 'x/build/logs/b.txt', false],
  ['docs/*', 'docs/a.md', true],
  ['docs/*', 'docs/deep/a.md', false],
  ['apps/', 'x/apps/a.ts', true],
  ['apps/', 'x/apps', false],
  ['/apps', 'x/apps/a.ts', false],
  ['**/logs', 'a/logs/b.txt', true],
  ['src/a.ts', 'x/src/a.ts', false],
  ['src/**', 'src/a/b.ts', true],
  ['/Src/', 'src/a.ts', false],
  ['app/[id]/(shop)/', 'app/[id]/(shop)/page.tsx', true],
  ['app/[id]/', 'app/i/page.tsx', false],
  ['my\\ notes/', 'my notes/a.md', true],
])('pattern %s on %s: %s', (pattern, file, owned) => {
  expect(parseCodeowners(`${pattern} @a`)(file)).toEqual(owned ? ['@a'] : []);
});

test('the last matching line decides; comments and unreadable lines are skipped', () => {
  const ownersOf = parseCodeowners(
    ['# note', '* @Org/All', 'src/\t@ann, bo@example.com @org/all # @not', 'src/free/', 'src/bad/ ann'].join('\n'),
  );
  expect(ownersOf('a.ts')).toEqual(['@Org/All']);
  expect(ownersOf('src/bad/a.ts')).toEqual(['@ann', 'bo@example.com', '@Org/All']);
  expect(ownersOf('src/free/a.ts')).toEqual([]);
});

test('.github/CODEOWNERS wins, with a byte-order mark and CRLF', async () => {
  const repo = makeRepo({ '.github/CODEOWNERS': '\uFEFF* @first\r\n', CODEOWNERS: '* @second\n' });
  const ownersOf = await readCodeowners(await workingTree(await openRepository(repo.dir)));
  expect(ownersOf('a.ts')).toEqual(['@first']);
});
