import { readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CHANGE_KINDS, NO_SLOT } from '../../src/model/change.ts';
import { branchName, parseBranchName } from '../../src/refactors/branch-name.ts';
import { proposeChanges } from '../../src/refactors/propose.ts';
import { findChecks } from '../../src/refactors/verify/find-checks.ts';
import { verifyCommit } from '../../src/refactors/verify/verify-commit.ts';
import { app, makeRepo, tempDir } from '../support/repo.ts';
import { analysed, lines } from './support.ts';

const dead = (length: number) => `export function spare() {\n${'  console.log();\n'.repeat(length)}}\n`;

const sizes = { 'big/a': 60, 'big/b': 60, 'big/c': 60, 'huge/a': 150, 'small/a': 1, 'small/needed': 1, 'tiny/a': 0 };

test('a night: small independent branches, best first, tested together, with failures remembered', async () => {
  const log = path.join(tempDir(), 'runs');
  const names = Object.keys(sizes);
  const repo = makeRepo({
    'package.json': app({
      main: 'src/index.js',
      scripts: {
        typecheck: 'node --check src/index.js',
        test: `echo tests >> ${log} && grep -q spare src/small/needed.*`,
      },
    }),
    'layers.config.ts': "export default { pullRequests: { maxLines: 130 }, rules: { 'duplicates/*': 'off' } };",
    'src/index.js': lines(
      ...names.map((name, index) => `import { live as v${index} } from './${name}.js';`),
      `console.log(${names.map((_, index) => `v${index}`)});`,
    ),
    ...Object.fromEntries(names.map((name) => [`src/${name}.js`, `export const live = 1;\n\n${dead(sizes[name])}`])),
  });
  const analysis = await analysed(repo);
  const options = { base: repo.git('rev-parse', 'HEAD'), dependenciesFrom: analysis.project.tree, limit: 2 };
  const runs = () =>
    readFileSync(log, 'utf8')
      .split('\n')
      .filter((line) => line === 'tests').length;
  const reasons = ({ waiting }) =>
    Object.fromEntries(waiting.flatMap(({ findings, reason }) => findings.map(({ file }) => [file, reason])));

  const first = await proposeChanges(analysis, options);
  expect(first.proposals.map(({ branch, files }) => [branch, files.map(({ file }) => file)])).toEqual([
    ['entropy/dead-code/src--big', ['src/big/a.js', 'src/big/b.js']],
    ['entropy/dead-code/src--small', ['src/small/a.js']],
  ]);
  expect(reasons(first)).toEqual({
    'src/big/c.js': expect.stringContaining('another pull request'),
    'src/huge/a.js': expect.stringContaining('too large'),
    'src/small/needed.js': expect.stringContaining('npm run test'),
    'src/tiny/a.js': NO_SLOT,
  });
  expect(first.proposals.map(({ title }) => title)).toEqual([
    'Remove the unused spare in src/big',
    'Remove the unused spare in src/small/a.js',
  ]);
  const [best] = first.proposals;
  expect(best.verified).toBe(true);
  expect(best.checks.slice(2)).toEqual([
    { name: 'npm run typecheck', outcome: 'passed' },
    { name: 'npm run test', outcome: 'passed', together: true },
  ]);
  expect(best.score!.after.debt).toBeLessThan(best.score!.before.debt);

  // An open branch comes first and takes no slot, and a good night runs the tests once.
  const runsBefore = runs();
  const second = await proposeChanges(analysis, {
    ...options,
    limit: 1,
    refresh: ['entropy/dead-code/src--small'],
    failed: first.failed,
    hold: ({ finding }) => (finding.file === 'src/big/c.js' ? 'Declined.' : undefined),
  });
  expect(runs() - runsBefore).toBe(1);
  expect(second.proposals.map(({ commit }) => commit)).toEqual(first.proposals.map(({ commit }) => commit).reverse());
  expect([second.failed, reasons(second)['src/big/c.js']]).toEqual([first.failed, 'Declined.']);
  expect([repo.git('status', '--short'), repo.git('branch')]).toEqual(['', '* main']);

  const later = await proposeChanges(analysis, {
    ...options,
    limit: 0,
    failed: first.failed,
    now: Date.now() + 31 * 86_400_000,
  });
  expect([later.failed.size, reasons(later)['src/small/needed.js']]).toEqual([0, NO_SLOT]);

  const verify = (commit: string) => verifyCommit(analysis, { ...options, commit, fixes: best.findings });
  expect(await verify(best.commit)).toMatchObject({ passed: true, verified: true });
  expect(await verify(first.proposals[1].commit)).toMatchObject({ passed: false });
});

test('a branch name is one that git takes, and parses back to its kind and area', () => {
  const repo = makeRepo();
  const folder = fc.oneof(
    fc.constantFrom('root', 'a-b', '-', 'a--b', 'x.lock', '..', '@{', '_2e', 'é 🍮'),
    fc.string({ minLength: 1 }),
  );
  const area = fc
    .array(
      folder.filter((name) => !name.includes('/')),
      { maxLength: 3 },
    )
    .map((folders) => folders.join('/'));
  fc.assert(
    fc.property(fc.constantFrom(...CHANGE_KINDS), area, (kind, area) => {
      const branch = branchName(kind, area);
      expect(parseBranchName(branch)).toEqual({ kind, area });
      repo.git('check-ref-format', `refs/heads/${branch}`);
    }),
    { seed: 1 },
  );
  expect(['main', 'entropy/dead-code/a/b', 'entropy/other/a'].map(parseBranchName)).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});

test("the checks are the root's type check and tests, or else each workspace's, and never a build or a watcher", async () => {
  const repo = makeRepo({
    'package.json': app({
      workspaces: ['packages/*'],
      scripts: {
        build: 'tsc',
        lint: 'eslint --fix',
        tsc: 'tsc -w',
        'check-types': 'tsc',
        test: 'echo "Error: no test specified" && exit 1',
      },
    }),
    'packages/a/package.json': app({ name: 'a', scripts: { typecheck: 'tsc', test: 'vitest' } }),
    'packages/a/src/index.ts': 'export {};',
    'examples/b/package.json': app({ name: 'b', scripts: { test: 'vitest' } }),
  });
  expect(await findChecks((await analysed(repo)).project)).toEqual([
    { command: 'npm run check-types', dir: '', purpose: 'types' },
    { command: 'npm run test', dir: 'packages/a', purpose: 'tests' },
  ]);
});
