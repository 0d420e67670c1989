import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { clonesIn } from '../../src/scheduler/job/disk.ts';
import { tempDir } from '../support/repo.ts';

test('the clone used longest ago goes first, and one in use stays', async () => {
  const clones = clonesIn(tempDir(), 2500);
  const { signal } = new AbortController();
  const target = (name: string) => ({ kind: 'github' as const, name: `acme/${name}` });
  const dirs: Record<string, string> = {};
  const add = async (name: string) => {
    await clones.use(target(name), signal, async ({ gitDir }) => {
      mkdirSync((dirs[name] = gitDir), { recursive: true });
      writeFileSync(path.join(gitDir, 'pack'), randomBytes(1_000_000));
    });
    return clones.account(target(name), { grew: true, onlyCopy: false });
  };
  const kept = () => Object.keys(dirs).filter((name) => existsSync(dirs[name]));

  await add('a');
  await add('b');
  await clones.account(target('a'), { grew: false, onlyCopy: false });
  expect(await add('c')).toBe(0);
  expect(kept()).toEqual(['a', 'c']);
  await clones.use(target('a'), signal, () => add('d'));
  expect(kept()).toEqual(['a', 'd']);
});
