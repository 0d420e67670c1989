import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { makePlan } from '../../src/scheduler/plan.ts';
import { makeRepo, tempDir } from '../support/repo.ts';

beforeEach(() => void vi.stubEnv('GITHUB_API_URL', ''));

function plan(text: string | Buffer, request = {}, discovered: string[] = []) {
  const file = path.join(tempDir(), 'fleet.yml');
  writeFileSync(file, text);
  return makePlan(
    { repos: [], file, policy: {}, publish: true, discover: false, spread: true, ...request },
    async () => discovered,
  );
}

const summary = (entries) =>
  entries.map(({ job, timetable }) => `${job.id} ${timetable.cron} ${timetable.timezone} ${job.policy.publish}`);

test('the example: own settings win over flags, flags over defaults, and discovery adds the rest', async () => {
  const example = readFileSync('examples/fleet/fleet.yml', 'utf8');
  const request = { policy: { cron: '0 4 * * *', triageCron: 'OFF' }, repos: ['https://github.com/Acme/Shop.git'] };
  const entries = await plan(example, request, ['ACME/billing', 'acme/Sandbox-1', 'acme/new']);
  expect(summary(entries)).toEqual([
    'nightly/acme/shop 0 4 * * * UTC true',
    'nightly/acme/billing 30 2 * * 1-5 Europe/Berlin true',
    'nightly/acme/legacy 0 4 * * * UTC false',
    'nightly/acme/new 0 4 * * * UTC true',
  ]);
  expect(new Set(entries.map(({ timetable }) => timetable.offsetSeconds)).size).toBe(4);
  expect(await plan(`\uFEFF${example.replaceAll('\n', '\r\n')}`)).toEqual(await plan(example));
});

test('by default there is a nightly run and hourly triage, and a file alone cannot publish', async () => {
  const entries = await plan('publish: yes\nrepositories: [acme/shop]', { publish: false, spread: false });
  expect(summary(entries)).toEqual(['nightly/acme/shop 17 3 * * * UTC false', 'triage/acme/shop 43 * * * * UTC false']);
  expect(entries[0].timetable.offsetSeconds).toBe(0);
  expect(entries[0].job.policy).toMatchObject({ install: 'no-scripts', allowEnv: [], allowRemediation: false });
});

test('a repository is a path from the file, a bare repository, a URL or owner/name', async () => {
  const local = makeRepo({ 'src/a.js': '' });
  const bare = tempDir();
  local.git('clone', '-q', '--bare', '.', bare);
  const typed = [
    `../${path.basename(local.dir)}/src`,
    bare,
    'git@example.com:a/b.git',
    'https://example.com/a/b',
    'a/b.js.git',
  ];
  const entries = await plan(JSON.stringify(typed), { policy: { triageCron: 'off' } });
  expect(entries.map(({ job }) => job.target)).toEqual([
    { kind: 'path', name: local.dir },
    { kind: 'url', name: bare },
    { kind: 'url', name: 'git@example.com:a/b.git' },
    { kind: 'url', name: 'https://example.com/a/b' },
    { kind: 'github', name: 'a/b.js' },
  ]);
});

test.each([
  ['', 'names no repository'],
  ['repositries: [a/b]', 'Did you mean "repositories"?'],
  ['- { repo: a/b, timeZone: UTC }', 'repositories[0]: Unknown setting "timeZone". Did you mean "timezone"?'],
  ['- { repo: a/b, timezone: Mars }', 'repositories[0]: "Mars" is not a time zone'],
  ['cron: every night\ndiscover: true', 'fleet.yml: "every night" is not a usable cron expression'],
  ['cron: */5 * * * *', 'in quotes'],
  ['cron: a\ncron: b', 'unique at line 2'],
  ['- a/b\n- git@github.com:A/B.git', 'repositories[1]: git@github.com:A/B.git is listed twice'],
  ['- ./missing', 'is not a folder, a git URL or owner/name'],
  ['- --upload-pack=x', 'is not a folder, a git URL or owner/name'],
  ['- { repo: a/b, memoryMb: lots }', 'repositories[0].memoryMb'],
  ['- https://me:hunter2@example.com/a/b', /^(?!.*hunter2).*must hold no user or token/],
  [Buffer.from('- a/b', 'utf16le'), 'not UTF-8'],
])('a bad fleet file is refused: %s', async (text, message) => {
  await expect(plan(text)).rejects.toThrow(message);
});
