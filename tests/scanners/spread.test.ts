import { expect, test } from 'vitest';
import { settingsSchema } from '../../src/config/schema.ts';
import { toFindings } from '../../src/model/fingerprint.ts';
import { rankBy } from '../../src/model/priorities.ts';
import { findPriorities } from '../../src/scanners/history/priorities.ts';
import { analyse } from '../../src/scanners/scan.ts';
import { openRepository } from '../../src/workspace/git.ts';
import { copiedFunction } from '../support/copied-function.ts';
import { app, makeRepo, tempDir } from '../support/repo.ts';

const day = (n: number) => new Date(Date.UTC(2024, 0, 1 + n)).toISOString().replace('.000', '');
const filler = (name: string) => [1, 2, 3, 4].map((n) => `export const ${name}${n} = '${name} ${n}';\n`).join('');
const BAD = 'try { run(); } catch {}\n';

/** Each line that holds the pattern is a finding. */
function prioritiesOf(repo: ReturnType<typeof makeRepo>, files: string[], rule = 'shortcuts/swallowed-error') {
  const drafts = files.map((file) => {
    const line =
      repo
        .read(file)
        .split('\n')
        .findIndex((text) => text.includes('catch')) + 1;
    return { rule, file, line, message: 'Swallowed.', fix: `Handle it in ${file}.` };
  });
  const project = { tree: { root: repo.dir }, settings: settingsSchema.parse({}) };
  return findPriorities(
    project as any,
    toFindings(drafts, () => 'warning'),
  );
}

test('a pattern that spreads over five commits is traced to its origin, through a rename and re-indenting', async () => {
  const repo = makeRepo();
  repo.commit({ 'a.ts': filler('a'), 'z.ts': filler('z') }, 'Start', day(0));
  const origin = repo.commit({ 'z.ts': filler('z') + BAD }, 'Retry <b>quietly</b>', day(7));
  const copies = ['b b.ts', 'a.ts', 'ç.ts', '-d.ts'].map((file, n) => ({
    file,
    commit: repo.commit({ [file]: filler(file.replace(/\W/g, '')) + BAD }, `Copy ${n}`, day(14 + 7 * n)),
  }));
  repo.commit({ 'z.ts': null, 'moved/z.ts': `// Moved.\n${filler('z')}    ${BAD}` }, 'Move', day(35));
  repo.write({ 'untracked.ts': BAD });
  const files = ['moved/z.ts', 'untracked.ts', ...copies.map(({ file }) => file)];

  expect((await prioritiesOf(repo, files)).spread).toMatchObject([
    {
      id: 'shortcuts/swallowed-error',
      origin: { file: 'moved/z.ts', line: 6, commit: origin, date: day(7), subject: 'Retry <b>quietly</b>' },
      copies,
      files: 6,
      rate: 1,
      fix: 'Handle it in moved/z.ts.',
    },
  ]);
  expect((await prioritiesOf(repo, files, 'exposure/secret')).spread).toEqual([]);

  // The origin is found however old it is, and a pattern that has stopped is not spreading.
  repo.git('clean', '-fq');
  const tracked = files.filter((file) => file !== 'untracked.ts');
  repo.commit({}, 'Wait', day(110));
  expect((await prioritiesOf(repo, tracked)).spread).toMatchObject([
    { origin: { commit: origin }, copies: copies.slice(1) },
  ]);
  repo.commit({}, 'Later', day(200));
  expect(await prioritiesOf(repo, tracked)).toEqual({ spread: [], hotspots: [] });
});

test('a first import, a reformatting and a shallow clone are not spread', async () => {
  const repo = makeRepo();
  const files = Array.from({ length: 60 }, (_, n) => `f${n}.ts`);
  const all = (text: string) => Object.fromEntries(files.map((file, n) => [file, filler(`f${n}`) + text]));
  repo.commit({ 'first.ts': BAD }, 'Start', day(-200));
  repo.commit(all(BAD), 'Import', day(-199));
  repo.commit(all(BAD.replace(';', '')), 'Drop semicolons', day(1));
  expect(await prioritiesOf(repo, ['first.ts', ...files])).toEqual({ spread: [], hotspots: [] });

  const dir = tempDir();
  repo.git('clone', '-q', '--depth=1', `file://${repo.dir}`, dir);
  expect((await prioritiesOf(makeRepo({}, dir), files)).spread).toEqual([]);
});

test('a copied function is one spreading family, ranked before hotspots', async () => {
  const repo = makeRepo();
  const names = ['mid', 'beta', 'zeta', 'alpha', 'kappa'];
  const commits = names.map((name, n) => {
    const index = names.slice(0, n + 1).map((each) => `export * from './${each}.ts';\n`);
    const files = {
      [`src/${name}.ts`]: copiedFunction(name),
      'src/index.ts': index.join(''),
      'src/hot.ts': `export const hot = ${n};\n`,
    };
    return repo.commit({ 'package.json': app(), 'src/cold.ts': filler('cold'), ...files }, `Add ${name}`, day(0));
  });
  const { project, result } = await analyse(await openRepository(repo.dir));
  const priorities = await findPriorities(project, result.findings);
  expect(priorities).toMatchObject({
    spread: [
      {
        rule: 'duplicates/clone',
        origin: { file: 'src/mid.ts', commit: commits[0] },
        copies: commits.slice(1).map((commit) => ({ commit })),
        rate: 4,
      },
    ],
    hotspots: [{ file: 'src/hot.ts', debt: 5, commits: 4 }],
  });
  const rank = rankBy(priorities);
  const ranked = result.findings.toSorted((a, b) => rank(a) - rank(b));
  expect(ranked.map(({ rule, file }) => (rule === 'dead/file' ? file : rule))).toEqual([
    'duplicates/clone',
    'src/hot.ts',
    'src/cold.ts',
  ]);
});

test('a clone that lacks old contents still has its hotspots', async () => {
  const repo = makeRepo({ 'old.ts': filler('a') });
  const lost = repo.git('rev-parse', 'HEAD:old.ts');
  repo.commit({ 'old.ts': null, 'new.ts': filler('a') + BAD });
  repo.commit({ 'new.ts': BAD });
  repo.write({ [`.git/objects/${lost.slice(0, 2)}/${lost.slice(2)}`]: null });
  expect((await prioritiesOf(repo, ['new.ts'])).hotspots).toMatchObject([{ file: 'new.ts', commits: 1 }]);
});
