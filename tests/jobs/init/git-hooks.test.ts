import { spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { gitHookPlan } from '../../../src/jobs/init/git-hooks.ts';
import { applyWrite, planWrites } from '../../../src/jobs/init/writes.ts';
import { openRepository } from '../../../src/workspace/git.ts';
import { workingTree } from '../../../src/workspace/tree.ts';
import { makeRepo, tempDir, TEST_ENV, type Files } from '../../support/repo.ts';

const COMMAND = 'node_modules/.bin/entropy lint --staged';

/** A repository whose entropy is a script that prints its arguments and exits as `$RESULT` says. */
function withBin(files: Files) {
  const repo = makeRepo({ 'README.md': 'Hello\n', ...files });
  repo.write({ 'node_modules/.bin/entropy': '#!/bin/sh\necho "entropy $*"\nexit ${RESULT:-0}\n' });
  chmodSync(path.join(repo.dir, 'node_modules/.bin/entropy'), 0o755);
  return repo;
}

/** Installs the hook, and checks that doing so again would change nothing. */
async function install(dir: string) {
  const planned = async () => {
    const tree = await workingTree(await openRepository(dir));
    const plan = await gitHookPlan(tree, 'pre-commit', 'lint --staged');
    return { tree, plan, writes: planWrites(tree, plan.changes) };
  };
  const { tree, plan, writes } = await planned();
  for (const write of writes) applyWrite(tree, write);
  expect((await planned()).writes).toEqual([]);
  return { ...plan, files: writes.map(({ file }) => file) };
}

function sh(cwd: string, line: string, env = {}) {
  const { status, stdout, stderr } = spawnSync('sh', ['-c', line], {
    cwd,
    env: { ...TEST_ENV, ...env },
    encoding: 'utf8',
  });
  return { status, output: stdout + stderr };
}

const COMMIT = 'git commit -q --allow-empty -m Try';

it('runs before an existing git hook, from a linked worktree too, and fails aloud without its binary', async () => {
  const repo = withBin({});
  repo.write({ '.git/hooks/pre-commit': '#!/usr/bin/env bash\necho theirs\nexit 0\n' });
  chmodSync(path.join(repo.dir, '.git/hooks/pre-commit'), 0o755);
  await install(repo.dir);
  expect(sh(repo.dir, COMMIT)).toEqual({ status: 0, output: 'entropy lint --staged\ntheirs\n' });
  expect(sh(repo.dir, COMMIT, { RESULT: '1' }).status).toBe(1);

  const linked = path.join(tempDir(), 'linked');
  repo.git('worktree', 'add', '-q', linked);
  expect(sh(linked, COMMIT).output).toContain('entropy lint --staged');

  repo.write({ 'node_modules/.bin/entropy': null });
  expect(sh(repo.dir, COMMIT)).toEqual({ status: 1, output: expect.stringContaining('entropy is not installed') });
});

it("follows core.hooksPath, and leaves alone a hook that is shared, switched off or not a shell's", async () => {
  const repo = withBin({});
  repo.git('config', 'core.hooksPath', '.githooks');
  expect((await install(repo.dir)).files).toEqual(['.githooks/pre-commit']);
  expect(sh(repo.dir, COMMIT, { RESULT: '1' }).status).toBe(1);

  const refused = (cause: string) => ({ files: [], found: expect.stringMatching(`${cause}.*${COMMAND}`) });
  repo.write({ '.githooks/pre-commit': '#!/usr/bin/env node\n' });
  expect(await install(repo.dir)).toMatchObject(refused('no shell script'));
  repo.write({ 'off/pre-commit': '#!/bin/sh\n' });
  repo.git('config', 'core.hooksPath', 'off');
  expect(await install(repo.dir)).toMatchObject(refused('switched off'));
  repo.git('config', 'core.hooksPath', tempDir());
  expect(await install(repo.dir)).toMatchObject(refused('other repositories'));
});

it('adds to a husky hook after its preamble, with no path of this machine', async () => {
  const preamble = '#!/bin/sh\n. "$(dirname -- "$0")/_/husky.sh"\n';
  const repo = makeRepo({ '.husky/pre-commit': `${preamble}npm test` });
  await install(repo.dir);
  const hook = repo.read('.husky/pre-commit');
  expect(hook.startsWith(`${preamble}# Runs entropy`) && hook.endsWith(') || exit\n\nnpm test')).toBe(true);
  expect(hook).not.toMatch(/npx|dist/);
});

it('adds to lefthook and pre-commit settings, keeping comments and line ends', async () => {
  const theirs =
    '# Ours.\r\npre-commit:\r\n  commands:\r\n    format:\r\n      run: prettier {staged_files} # Fast.\r\n';
  const repo = withBin({ 'lefthook.yml': theirs });
  await install(repo.dir);
  expect(repo.read('lefthook.yml')).toBe(`${theirs}    entropy:\r\n      run: ${COMMAND}\r\n`);

  for (const empty of ['# Nothing yet.\n', 'pre-commit:\n']) {
    repo.write({ 'lefthook.yml': empty });
    await install(repo.dir);
    expect(parse(repo.read('lefthook.yml'))).toEqual({ 'pre-commit': { commands: { entropy: { run: COMMAND } } } });
  }

  repo.write({ 'lefthook.yml': null, '.pre-commit-config.yaml': 'repos:\n- repo: meta\n  hooks: []\n' });
  await install(repo.dir);
  expect(parse(repo.read('.pre-commit-config.yaml')).repos).toMatchObject([
    { repo: 'meta' },
    { hooks: [{ entry: COMMAND, pass_filenames: false }] },
  ]);
});

it('adds to simple-git-hooks, so that either command can fail the hook', async () => {
  const manifest = (line: string) =>
    `{\n\t"files": ["a"],\n\t"simple-git-hooks": {\n\t\t"pre-commit": "${line}"\n\t}\n}\n`;
  const repo = withBin({ 'package.json': manifest('false || echo theirs') });
  await install(repo.dir);
  const line = JSON.parse(repo.read('package.json'))['simple-git-hooks']['pre-commit'];
  expect(repo.read('package.json')).toBe(manifest(line));
  expect(sh(repo.dir, line).output).toBe('entropy lint --staged\ntheirs\n');
  expect(sh(repo.dir, line, { RESULT: '1' }).status).toBe(1);
});

it('ships a pre-commit manifest whose entry runs the installed binary', () => {
  const [{ entry }] = parse(readFileSync('.pre-commit-hooks.yaml', 'utf8'));
  expect(sh(withBin({}).dir, entry, { RESULT: '1' })).toEqual({ status: 1, output: 'entropy lint --staged\n' });
});

it('writes neither through a link that leaves the repository nor into text that it cannot read', async () => {
  const repo = makeRepo({ 'latin.md': Buffer.from([0xe9]) });
  const outside = path.join(tempDir(), 'outside');
  mkdirSync(outside);
  symlinkSync(outside, path.join(repo.dir, '.github'));
  const repository = await openRepository(repo.dir);
  expect(() => planWrites(repository, [{ file: '.github/workflows/a.yml', edit: () => 'x' }])).toThrow(
    'out of the repository',
  );
  expect(() => planWrites(repository, [{ file: 'latin.md', edit: () => 'x' }])).toThrow('not UTF-8');
});
