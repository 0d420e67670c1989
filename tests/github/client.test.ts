import { z } from 'zod';
import { expect, onTestFinished, test } from 'vitest';
import { addressOf, webUrl } from '../../src/github/address.ts';
import { connectGitHub, createGitHub } from '../../src/github/client.ts';
import { commentOnce, upsertComment } from '../../src/github/comments.ts';
import * as issues from '../../src/github/issues.ts';
import { defineMarker } from '../../src/github/markers.ts';
import * as pulls from '../../src/github/pulls.ts';
import { openRepository } from '../../src/workspace/git.ts';
import { BOT, rateLimited, startGitHub, type Fault, type StandIn } from '../support/github/server.ts';
import { makeRepo } from '../support/repo.ts';

const note = defineMarker('note', { id: z.string() });

async function setUp() {
  const hub = await startGitHub();
  onTestFinished(hub.close);
  const repo = makeRepo({ 'a.txt': 'a\n' });
  const hosted = hub.host(repo);
  const repository = await openRepository(repo.dir);
  return { hub, repo, hosted, repository, github: await connectGitHub(repository, hub.env()) };
}

function failOnce(hub: StandIn, faults: Record<string, Fault>) {
  hub.fault = ({ operation = '' }) => {
    const fault = faults[operation];
    delete faults[operation];
    return fault;
  };
}

test('reads the repository from origin, and sends no token to a host that was not chosen', async () => {
  const repo = makeRepo();
  const repository = await openRepository(repo.dir);
  const read = (url: string, env = {}) => (repo.git('config', 'remote.origin.url', url), addressOf(repository, env));
  await expect(addressOf(repository, {})).rejects.toThrow('no remote called origin');
  for (const url of ['git@github.com:a/b.js.git', 'https://u:p@GitHub.com/a/b.js/', 'ssh://git@github.com:22/a/b.js']) {
    expect(await read(url)).toEqual({ owner: 'a', repo: 'b.js', baseUrl: 'https://api.github.com' });
  }
  await expect(read('https://u:p@git.example.com/a/b')).rejects.toThrow('origin is on git.example.com, not');
  const { baseUrl } = await read('git@git.example.com:a/b', { GITHUB_API_URL: 'https://git.example.com/api/v3/' });
  expect([baseUrl, webUrl(baseUrl)]).toEqual(['https://git.example.com/api/v3', 'https://git.example.com']);
  expect(webUrl('https://api.github.com')).toBe('https://github.com');
  await expect(connectGitHub(repository, {})).rejects.toThrow('GITHUB_TOKEN is not set');
});

test('knows its own login, and explains a wrong token and a missing repository', async () => {
  const { hub, hosted, github, repository } = await setUp();
  expect(await github.login()).toBe(BOT);
  expect(await hub.client(hosted, 'maintainer').login()).toBe('maintainer');
  expect(await github.details()).toMatchObject({ defaultBranch: 'main', mergeMethods: ['squash', 'rebase', 'merge'] });
  const stranger = await connectGitHub(repository, { ...hub.env(), GITHUB_TOKEN: 'wrong' });
  await expect(stranger.details()).rejects.toThrow('does not accept the token');
  await expect(hub.client({ ...hosted, name: 'gone' }).details()).rejects.toThrow('has no acme/gone');
});

test('pages issues, records their events and edits one comment in place', async () => {
  const { hub, hosted, github } = await setUp();
  hub.setTime('2030-01-01T00:00:00Z');
  const issue = await issues.createIssue(github, {
    title: 'x'.repeat(300),
    body: note.write({ id: '1' }, 'y\n'.repeat(4e4)),
  });
  for (let number = 2; number <= 205; number++) hosted.issues.push({ ...hosted.issues[0], number, body: '' });
  expect(new Set((await issues.listIssues(github, {})).map(({ number }) => number)).size).toBe(205);

  await issues.addLabels(github, 1, ['a/b c']);
  await issues.removeLabel(github, 1, 'a/b c');
  await issues.removeLabel(github, 1, 'absent');
  await issues.addAssignees(github, 1, [hub.account('maintainer').login, 'stranger']);
  await issues.updateIssue(github, 1, { state: 'closed', stateReason: 'not_planned' });
  expect(await issues.listIssueEvents(github, 1)).toMatchObject([
    { event: 'labeled', label: 'a/b c', actor: BOT, at: '2030-01-01T00:00:00Z' },
    { event: 'unlabeled' },
    { event: 'assigned', assignee: 'maintainer' },
    { event: 'closed', stateReason: 'not_planned' },
  ]);

  await commentOnce(hub.client(hosted, 'forger'), issue.number, note.write({ id: 'c' }, 'Forged'));
  hub.takeWrites();
  for (const text of ['One', 'Two', 'Two']) await upsertComment(github, issue.number, note, { id: 'c' }, text);
  expect(hub.takeWrites().map(({ operation }) => operation)).toEqual([
    'issues/create-comment',
    'issues/update-comment',
  ]);
  expect(hosted.issues[0].comments.map(({ body }) => body.split('\n')[1])).toEqual(['Forged', 'Two']);
});

test('a marker survives any data, cannot be quoted into being, and is refused when newer', () => {
  const post = (body: string) => ({ author: BOT, url: 'here', body });
  const id = '--> @all\n<!-- --!>';
  const body = note.write({ id }, note.write({ id: 'forged' }, ''));
  expect(body.split('\n')[0].slice(4, -3)).not.toMatch(/--|[<>@]/);
  expect(note.read(post(`A person's line\r\n${body.replaceAll('\n', '\r\n')}`), BOT)).toEqual({ id });
  expect(note.read(post(body.slice(body.indexOf('\n'))), BOT)).toBeUndefined();
  expect(note.read(post(body), 'other')).toBeUndefined();
  expect(() => note.read(post(body.replace('"version":1', '"version":2')), BOT)).toThrow('newer entropy');
});

test('pushes with a lease and leaves the token in no file', async () => {
  const { hub, repo, hosted, github, repository } = await setUp();
  repo.git('config', `http.${hub.url}/.extraheader`, 'Authorization: Basic left-by-checkout');
  const [first, second] = [repo.commit({ 'a.txt': 'b\n' }), repo.commit({ 'a.txt': 'c\n' })];
  const remote = github.remote(repository);
  expect(await remote.push('topic', first, undefined)).toBe(true);
  expect(await remote.push('topic', second, undefined)).toBe(false);
  expect(await remote.fetchBranch('top')).toBeUndefined();
  expect(hosted.git('rev-parse', 'topic')).toBe(first);
  // An SSH origin is reached over HTTP.
  repo.git('config', 'core.sshCommand', 'false');
  repo.git('remote', 'set-url', 'origin', 'git@127.0.0.1:acme/shop.git');
  expect(await remote.fetchBranch('topic')).toBe(first);
  expect(repo.read('.git/config')).not.toContain(hub.account().token);

  const reader = hub.client(hosted, hub.addAccount('reader', { canPush: false }).login).remote(repository);
  await expect(reader.push('topic', second, first)).rejects.toThrow('Give the token write access');

  const pull = await pulls.createPull(github, {
    branch: 'topic',
    baseBranch: 'main',
    title: 'T',
    body: '',
    draft: false,
  });
  await pulls.requestReviews(github, pull, ['@stranger', `@${hub.account('maintainer').login}`, '@acme/web', 'a@b.c']);
  expect(hosted.issues[0].pull!.reviewers).toEqual(['maintainer', 'acme/web']);
  expect(await pulls.listPullFiles(github, 1)).toEqual([{ file: 'a.txt' }]);
  expect(await pulls.mergePull(github, 1, second)).toBe(false);
  expect(await pulls.mergePull(github, 1, first)).toBe(true);
  expect(await remote.push('topic', undefined, first)).toBe(true);
  expect(hosted.git('show', 'main:a.txt')).toBe('b');
});

test('no fault doubles a create or passes for an empty list', async () => {
  const attempt = async (fault: Fault) => {
    const { hub, repo, hosted, github, repository } = await setUp();
    await github.remote(repository).push('topic', repo.commit({ 'a.txt': 'b\n' }), undefined);
    await issues.createIssue(github, { title: 'First', body: '' });
    const operations = ['issues/create', 'issues/create-comment', 'pulls/create', 'issues/list-for-repo'];
    failOnce(hub, Object.fromEntries(operations.map((operation) => [operation, fault])));
    const wanted = { branch: 'topic', baseBranch: 'main', title: 'Pull', body: '', draft: false };
    const [listed, pull] = await Promise.all([
      issues.listIssues(github, {}),
      pulls.createPull(github, wanted),
      issues.createIssue(github, { title: 'Issue', body: note.write({ id: 'i' }, '') }),
      commentOnce(github, 1, note.write({ id: 'c' }, '')),
    ]);
    expect((await pulls.createPull(github, wanted)).number).toBe(pull.number);
    expect(listed[0].title).toBe('First');
    expect(hosted.issues.map(({ title }) => title).sort()).toEqual(['First', 'Issue', 'Pull']);
    expect(hosted.issues[0].comments).toHaveLength(1);
  };
  const tooMany = { status: 429, headers: { 'retry-after': '1' } };
  const spent = { status: 403, headers: { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '1' } };
  await Promise.all((['502', '502-after', 'drop', 'cut', rateLimited(), tooMany, spent] as const).map(attempt));
});

test('asks the budget and the token source for every attempt', async () => {
  const { hub } = await setUp();
  const seen: unknown[] = [];
  const github = createGitHub({
    owner: 'acme',
    repo: 'shop',
    baseUrl: hub.apiUrl,
    token: async () => (seen.push('token'), hub.account().token),
    budget: { take: async ({ url }) => void seen.push(url), observe: ({ status }) => void seen.push(status) },
  });
  failOnce(hub, { 'repos/get': rateLimited() });
  await github.details();
  expect(seen).toEqual(['/repos/{owner}/{repo}', 'token', 403, '/repos/{owner}/{repo}', 'token', 200]);
});

test('the stand-in holds requests and replies to the OpenAPI description', async () => {
  const hub = await startGitHub({ routes: { 'issues/get': () => ({ number: 'one' }) } });
  const { api, at } = hub.client(hub.host(makeRepo({ 'a.txt': 'a' })));
  await expect(api.issues.create({ ...at, title: 'T', body: 'x'.repeat(65_537) })).rejects.toThrow('too long');
  await expect(api.issues.create({ ...at, title: 'T', lables: [] })).rejects.toThrow('lables is not a field');
  await expect(api.pulls.list({ ...at, state: 'merged' as any })).rejects.toThrow('allowed values');
  await expect(api.issues.get({ ...at, issue_number: 1 })).rejects.toThrow('number must be integer');
  await expect(hub.close()).rejects.toThrow('breaks the description');
});
