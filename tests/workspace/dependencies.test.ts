import { mkdirSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { withWorktreeToScan } from '../../src/workspace/dependencies.ts';
import { openRepository } from '../../src/workspace/git.ts';
import { app, makeRepo } from '../support/repo.ts';

it("lends packages to a scan without copying them, and keeps workspace links on the worktree's own code", async () => {
  const repo = makeRepo({ 'package.json': app(), 'packages/ui/index.js': 'committed' });
  repo.write({ 'node_modules/left/index.js': 'installed', 'packages/ui/index.js': 'edited' });
  mkdirSync(path.join(repo.dir, 'node_modules/@shop'));
  symlinkSync('../../packages/ui', path.join(repo.dir, 'node_modules/@shop/ui'));
  const repository = await openRepository(repo.dir);
  const borrow = () =>
    withWorktreeToScan(repository, 'HEAD', async (checkout) => {
      const packages = path.join(checkout.root, 'node_modules');
      return {
        copied: realpathSync(path.join(packages, 'left')).startsWith(checkout.root),
        ui: readFileSync(path.join(packages, '@shop/ui/index.js'), 'utf8'),
      };
    });

  expect(await borrow()).toEqual({ copied: false, ui: 'committed' });
  expect(repo.read('node_modules/left/index.js')).toBe('installed');
  repo.commit({ '.dependency-cruiser.json': {} }, 'Cruise');
  expect(await borrow()).toMatchObject({ copied: true });
});
