import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { app, CLI, found, makeRepo, tempDir, TEST_ENV, type Files } from '../support/repo.ts';

const CLEAN = 'export const mail = 1;\n';
const VIOLATION = "import { banner } from '../ui/banner';\nexport const mail = banner;\n";
const START = {
  'package.json': app(),
  'layers.config.ts':
    "export default { layers: [{ name: 'service', paths: ['src/service'] }, { name: 'ui', paths: ['src/ui'] }] };",
  'src/index.ts': "export * from './service/mail';",
  'src/ui/banner.ts': 'export const banner = 1;\n',
  'src/service/mail.ts': CLEAN,
};

async function lintStaged(repo: ReturnType<typeof makeRepo>, changes: Files = {}, cwd = repo.dir) {
  repo.write(changes);
  if (Object.keys(changes).length > 0) repo.git('add', '-A');
  const { code, json } = await repo.entropy(['lint', '--staged', '--format', 'json'], { cwd });
  return [code, ...json().findings.map(({ rule, file }: any) => `${rule} ${file}`)];
}

test('judges the index from any folder, on a first commit, and writes nothing', async () => {
  const repo = makeRepo();
  repo.write({ ...START, 'src/service/mail.ts': VIOLATION });
  repo.git('add', '-A');
  repo.write({ 'src/service/mail.ts': CLEAN, 'layers.config.ts': 'export default {};' });
  const index = readFileSync(path.join(repo.dir, '.git/index'));
  expect(await lintStaged(repo, {}, path.join(repo.dir, 'src/ui'))).toEqual([
    1,
    'layers/direction src/service/mail.ts',
  ]);
  expect(readFileSync(path.join(repo.dir, '.git/index'))).toEqual(index);
  expect(repo.read('src/service/mail.ts')).toBe(CLEAN);
});

test('an old violation may move or be renamed, but not be doubled', async () => {
  const repo = makeRepo({ ...START, 'src/service/old.ts': VIOLATION });
  expect(await lintStaged(repo, { 'src/service/old.ts': null, 'src/service/new.ts': `\n${VIOLATION}` })).toEqual([0]);
  expect(await lintStaged(repo, { 'src/service/mail.ts': VIOLATION.replace('mail', 'post') })).toEqual([
    1,
    'layers/direction src/service/mail.ts',
  ]);
});

test('finds what a commit breaks in files that it does not touch', async () => {
  const repo = makeRepo({
    ...START,
    'src/all.ts': "export { mail as thing } from './service/mail';",
    'src/service/user.ts': "import { thing } from '../all';\nexport const user = thing;",
    'src/service/stale.ts': "import './long-gone';",
  });
  expect(await lintStaged(repo, { 'src/all.ts': "export { banner as thing } from './ui/banner';" })).toEqual([
    1,
    'layers/direction src/service/user.ts',
  ]);
  repo.git('reset', '--hard');
  repo.git('rm', '--cached', 'src/all.ts');
  expect(await lintStaged(repo)).toEqual([1, 'imports/unresolved src/service/user.ts']);
});

test('a cycle is new when it closes through untouched files, or draws another file in', async () => {
  const loads = (...names: string[]) => names.map((name) => `import './${name}';`).join('\n');
  const repo = makeRepo({ 'a.ts': loads('b'), 'b.ts': loads('c'), 'c.ts': 'export {};', 'd.ts': loads('a') });
  expect(await lintStaged(repo, { 'c.ts': loads('a') })).toEqual([1, 'layers/cycle c.ts']);
  repo.commit();
  expect(await lintStaged(repo, { 'c.ts': loads('a', 'b') })).toEqual([0]);
  expect(await lintStaged(repo, { 'c.ts': loads('a', 'd') })).toEqual([1, 'layers/cycle c.ts']);
});

test('as a hook it sees the temporary index, both sides of a merge, and a linked worktree', () => {
  const repo = makeRepo(START);
  repo.git('switch', '-c', 'side');
  repo.commit({ 'src/service/side.ts': VIOLATION });
  repo.git('switch', 'main');
  repo.commit({ 'notes.txt': 'main' });
  writeFileSync(path.join(repo.dir, '.git/hooks/pre-commit'), `#!/bin/sh\nexec node "${CLI}" lint --staged\n`, {
    mode: 0o755,
  });
  const commits = (cwd: string, ...args: string[]) =>
    spawnSync('git', ['commit', '-m', 'Try', ...args], { cwd, env: TEST_ENV }).status === 0;

  repo.write({ 'src/service/mail.ts': VIOLATION, 'notes.txt': 'changed' });
  expect([commits(repo.dir, '-a'), commits(repo.dir, 'src'), commits(repo.dir, 'notes.txt')]).toEqual([
    false,
    false,
    true,
  ]);
  repo.git('merge', '--no-commit', 'side');
  expect(commits(repo.dir)).toBe(true);

  const linked = path.join(tempDir(), 'linked');
  repo.git('worktree', 'add', linked);
  writeFileSync(path.join(linked, 'src/service/mail.ts'), VIOLATION);
  expect(commits(linked, '-a')).toBe(false);
  writeFileSync(path.join(linked, 'src/service/mail.ts'), `${CLEAN}\n`);
  expect(commits(linked, '-a')).toBe(true);
});

test('named files are judged as they are on disk, with the fingerprints of a scan', async () => {
  const repo = makeRepo({ ...START, 'src/service/other.ts': VIOLATION });
  repo.write({ 'src/service/mail.ts': VIOLATION });
  const linted = (
    await repo.entropy(['lint', 'mail.ts', '--format', 'json'], { cwd: path.join(repo.dir, 'src/service') })
  ).json();
  expect(found(linted, 'layers/')).toEqual(['src/service/mail.ts banner']);
  expect(linted).not.toHaveProperty('score');
  expect((await repo.scan()).findings).toContainEqual(linted.findings[0]);
  expect(await repo.entropy(['lint', 'nowhere.ts'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('does not exist'),
  });
});

test('a staged file that does not parse fails aloud', async () => {
  expect(await lintStaged(makeRepo(START), { 'src/service/mail.ts': 'export function mail( {' })).toEqual([2]);
});
