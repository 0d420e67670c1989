import { expect, test } from 'vitest';
import { recordScore } from '../../../src/jobs/score/record.ts';
import { analyse } from '../../../src/scanners/scan.ts';
import { readScoreHistory } from '../../../src/store/score-history.ts';
import { openState } from '../../../src/store/state-branch.ts';
import { openRepository } from '../../../src/workspace/git.ts';
import { openRemote } from '../../../src/workspace/remote.ts';
import { app, makeRepo, tempDir } from '../../support/repo.ts';

type Repo = ReturnType<typeof makeRepo>;

const START = { 'package.json': app(), 'src/index.ts': 'export const live = 1;\n' };
const dead = (name: string) => ({ [`src/${name}.ts`]: `export const ${name} = 1;\n` });
const month = (n: number) => `2024-0${n}-01T12:00:00Z`;
const stored = (repo: Repo, file: string) => repo.git('show', `entropy-state:${file}`);
const history = (repo: Repo) =>
  stored(repo, 'history.jsonl')
    .split('\n')
    .map((line) => JSON.parse(line));

/** Scans now, and returns the step that records, so that two machines can take it at the same moment. */
async function prepare(repo: Repo, publish = false) {
  const repository = await openRepository(repo.dir);
  const state = await openState(repository, publish ? openRemote(repository, 'origin') : undefined);
  const analysis = await analyse(repository);
  const commit = repo.git('rev-parse', 'HEAD');
  return () => recordScore(state, analysis, { commit, priorities: { spread: [], hotspots: [] } });
}

const record = async (repo: Repo, publish = false) => (await prepare(repo, publish))();

function shallowClone(origin: Repo) {
  const dir = tempDir();
  origin.git('clone', '-q', '--depth=1', `file://${origin.dir}`, dir);
  return makeRepo({}, dir);
}

test('a commit is recorded once, changed settings are marked, and an incomplete scan leaves the badge', async () => {
  const repo = makeRepo({ ...START, ...dead('one') });
  const first = await record(repo);
  expect(first).toMatchObject({ record: { version: 1, formula: 1, debt: 5, date: month(1) }, change: undefined });
  const tip = repo.git('rev-parse', 'entropy-state');
  await record(repo);
  expect(repo.git('rev-parse', 'entropy-state')).toBe(tip);

  const settings = "export default { rules: { 'dead/export': 'off' } };\n";
  repo.commit({ ...dead('two'), 'layers.config.ts': settings }, 'More', month(2));
  const second = await record(repo);
  expect(second!.change).toMatchObject({ since: first!.record, debt: 5, caveat: 'settings changed' });
  const message = `A ${Math.floor(second!.record.value)}`;
  expect(JSON.parse(stored(repo, 'badge.json'))).toEqual({
    schemaVersion: 1,
    label: 'entropy score',
    message,
    color: 'brightgreen',
  });
  expect(stored(repo, 'badge.svg')).toContain(`>${message}</text>`);
  expect(stored(repo, 'QUALITY_SCORE.md')).toMatch(
    /debt \+5; settings changed[^]*`dead\/file`: 2 findings[^]*off: `dead\/export`/,
  );

  const last = repo.git('rev-parse', 'entropy-state');
  repo.commit({ 'src/index.ts': 'export const = ;' }, 'Break', month(3));
  expect(await record(repo)).toBeUndefined();
  expect(repo.git('rev-parse', 'entropy-state')).toBe(last);
});

test('shallow clones that push at once both get their record, and the newer commit gets the badge', async () => {
  const origin = makeRepo(START);
  const [older, slowest] = [shallowClone(origin), shallowClone(origin)];
  origin.commit(dead('one'), 'More', month(2));
  const newer = shallowClone(origin);
  const steps = await Promise.all([prepare(older, true), prepare(newer, true)]);
  await Promise.all(steps.map((step) => step()));
  await record(slowest, true);
  expect(history(origin).map(({ debt }) => debt)).toEqual([0, 5]);
  expect(stored(origin, 'QUALITY_SCORE.md')).toContain('Debt is 5');

  // A fresh shallow clone has none of the recorded commits, and still has a change and a ratchet.
  origin.commit(dead('two'), 'More', month(3));
  const fresh = shallowClone(origin);
  fresh.git('fetch', '-q', 'origin', 'entropy-state:refs/remotes/origin/entropy-state');
  expect(await fresh.entropy(['scan', '--ratchet'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('rose to 10 from 5'),
  });
  expect((await record(fresh, true))!.change).toMatchObject({ debt: 5, caveat: undefined });
  expect(history(origin).map(({ debt }) => debt)).toEqual([0, 5, 10]);
});

test('a newer or damaged history is refused', async () => {
  const files = (text: string) => ({ read: async () => text }) as any;
  await expect(readScoreHistory(files('{"version":2}\n'))).rejects.toThrow(/newer entropy/);
  await expect(readScoreHistory(files('\n{"version":1,\n'))).rejects.toThrow(/Line 2 of history.jsonl .* damaged/);
});

test('report --backfill samples the past, skips what it cannot score, and repeats nothing', async () => {
  const repo = makeRepo({ 'README.md': '# App\n' });
  repo.commit(START, 'Code', month(2));
  repo.commit({ 'src/index.ts': 'export const = ;' }, 'Break', month(3));
  repo.commit({ 'lost.txt': 'lost' }, 'Lose', month(3));
  const lost = repo.git('rev-parse', 'HEAD:lost.txt');
  const before = repo.commit({ ...START, ...dead('one'), 'lost.txt': null }, 'Mend', month(4));
  repo.commit(dead('two'), 'More', month(5));
  repo.write({ 'notes.txt': 'mine', [`.git/objects/${lost.slice(0, 2)}/${lost.slice(2)}`]: null });
  const { code, stdout, stderr } = await repo.entropy(['report', '--format', 'markdown', '--backfill']);
  expect(code).toBe(0);
  expect(stderr).toMatch(/git reset failed[^]*cannot be parsed[^]*has no JavaScript[^]*Added 3 commits/);
  expect(history(repo).map(({ date, debt }) => [date, debt])).toEqual([
    [month(2), 0],
    [month(4), 5],
    [month(5), 10],
  ]);
  expect(stdout).toContain(`Since \`${before.slice(0, 7)}\` (2024-04-01)`);
  expect([repo.git('status', '--porcelain'), repo.git('worktree', 'list').split('\n').length]).toEqual([
    '?? notes.txt',
    1,
  ]);

  const tip = repo.git('rev-parse', 'entropy-state');
  await repo.entropy(['report', '--format', 'markdown', '--backfill', '1']);
  expect(repo.git('rev-parse', 'entropy-state')).toBe(tip);

  // A branch is compared with its own past, not with what came later on another.
  repo.git('switch', '-qc', 'side', before);
  repo.commit(dead('three'), 'Side', month(6));
  expect(await repo.entropy(['scan', '--ratchet'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('rose to 10 from 5'),
  });
});

test('badge writes both files and the Markdown, and leaves them after an incomplete scan', async () => {
  const repo = makeRepo(START);
  repo.git('remote', 'add', 'origin', 'git@github.com:acme/shop.git');
  const { code, stdout } = await repo.entropy(['badge', '--out', 'docs/my (1).svg']);
  expect(code).toBe(0);
  expect(JSON.parse(repo.read('docs/my (1).json'))).toMatchObject({ schemaVersion: 1, message: 'A 100' });
  expect(stdout).toContain(
    'endpoint?url=https%3A%2F%2Fraw.githubusercontent.com%2Facme%2Fshop%2Fentropy-state%2Fbadge.json)',
  );
  expect(stdout).toContain('(https://github.com/acme/shop/blob/entropy-state/badge.svg?raw=true)');
  expect(stdout).toContain('(docs/my%20%281%29.svg)');

  expect(await repo.entropy(['badge', '--out', 'package.svg'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('not a badge'),
  });
  repo.write({ 'src/index.ts': 'export const = ;' });
  expect(await repo.entropy(['badge', '--out', 'docs/my (1).svg'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('incomplete'),
  });
  expect(repo.read('docs/my (1).svg')).toContain('>A 100</text>');
});
