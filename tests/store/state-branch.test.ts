import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { openState, type State } from '../../src/store/state-branch.ts';
import { openRepository } from '../../src/workspace/git.ts';
import { openRemote } from '../../src/workspace/remote.ts';
import { makeRepo, tempDir } from '../support/repo.ts';

const addLine = (state: State, line: string, file = 'log.txt') =>
  state.update(`Add ${line}`, async (files) => ({ [file]: `${(await files.read(file)) ?? ''}${line}\n` }));
const linesOf = async (state: State, file = 'log.txt') => (await state.read(file))!.trim().split('\n').sort();

function makeOrigin() {
  const origin = tempDir();
  execFileSync('git', ['clone', '-q', '--bare', makeRepo({ 'a.txt': 'a' }).dir, origin]);
  const url = `file://${origin}`;
  const clone = async (...flags: string[]) => {
    const dir = tempDir();
    execFileSync('git', ['clone', '-q', ...flags, url, dir]);
    const repository = await openRepository(dir);
    return {
      repo: makeRepo({}, dir),
      local: () => openState(repository),
      published: () => openState(repository, openRemote(repository, url)),
    };
  };
  return { clone };
}

test('writes, lists and deletes files without touching the checkout', async () => {
  const repo = makeRepo({ 'a.txt': 'a' });
  repo.write({ 'a.txt': 'staged' });
  repo.git('add', 'a.txt');
  const repository = await openRepository(repo.dir);
  const state = await openState(repository);
  expect(await state.list()).toEqual([]);
  expect(repo.git('branch', '--list', 'entropy-state')).toBe('');

  const files = { 'gaps/"ü" 1.json': 'é\n', 'gaps/2.json': '', 'gaps.txt': 'data 3\ndone' };
  expect(await state.update('Add', () => files)).toBe(true);
  expect(await state.update('Add again', () => ({ ...files, 'never.txt': null }))).toBe(false);
  expect(await state.update('Delete', () => ({ 'gaps/2.json': null }))).toBe(true);

  expect(await (await openState(repository)).readAll('gaps')).toEqual(new Map([['gaps/"ü" 1.json', 'é\n']]));
  expect(await state.read('gaps.txt')).toBe('data 3\ndone');
  expect(repo.git('log', '--format=%s', 'entropy-state')).toBe('Delete\nAdd');
  expect(repo.git('status', '--porcelain', '--branch')).toBe('## main\nM  a.txt');
  expect(repo.git('for-each-ref', '--format=%(refname:short)')).toBe('entropy-state\nmain');
});

test('runs on one machine and on several lose none of their updates', async () => {
  const origin = makeOrigin();
  const [first, second] = [await origin.clone(), await origin.clone('--depth=1')];
  await Promise.all(['a', 'b', 'c'].map(async (line) => addLine(await first.local(), line)));
  await (await first.published()).sync();
  const states = [await first.published(), await second.published()];
  await Promise.all(['d', 'e', 'f', 'g'].map((line, index) => addLine(states[index % 2]!, line)));

  const all = ['a', 'b', 'c', 'd', 'e', 'f', 'g'];
  expect(await linesOf(await (await origin.clone('--depth=1')).published())).toEqual(all);
  expect(await linesOf(await (await origin.clone()).local())).toEqual(all);
});

test('records made before the first publish join those already on origin', async () => {
  const origin = makeOrigin();
  const [laptop, ci] = [await origin.clone(), await origin.clone()];
  await (await laptop.local()).update('Local', () => ({ 'h.jsonl': '1\n2\n', 'laptop.json': 'l' }));
  await (await ci.published()).update('Published', () => ({ 'h.jsonl': '2\n3\n', 'ci.json': 'c' }));
  await (await laptop.published()).sync();

  const state = await ci.published();
  expect(await linesOf(state, 'h.jsonl')).toEqual(['1', '2', '3']);
  expect(await state.list()).toEqual(['README.md', 'ci.json', 'format.json', 'h.jsonl', 'laptop.json']);
});

test('refuses a newer format, a stranger of the same name and a checked-out branch', async () => {
  const repo = makeRepo({ 'a.txt': 'a' });
  const repository = await openRepository(repo.dir);
  repo.git('branch', 'entropy-state');
  await expect(openState(repository)).rejects.toThrow('was not made by entropy');
  repo.git('branch', '-D', 'entropy-state');

  const state = await openState(repository);
  await addLine(state, 'a');
  repo.git('switch', '-q', 'entropy-state');
  await expect(addLine(state, 'b')).rejects.toThrow('is checked out');
  repo.commit({ 'format.json': { version: 2 } });
  await expect(openState(repository)).rejects.toThrow('newer entropy');
});
