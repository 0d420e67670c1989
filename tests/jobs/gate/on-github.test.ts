import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { gatePull, type PullOptions } from '../../../src/jobs/gate/on-github.ts';
import { openRepository } from '../../../src/workspace/git.ts';
import { reviewRoutes, reviewsOf } from '../../support/github/review-routes.ts';
import { BOT, startGitHub, type StandIn } from '../../support/github/server.ts';
import { tempDir, type Files } from '../../support/repo.ts';
import { AGAINST_LAYERS, CONTRACT, LOGIN, makeShop } from './shop.ts';

const ACTIONS = 'github-actions[bot]';
const AGENT = 'critic[bot]';
const reviewAgent = { login: AGENT, checkName: 'Critic', timeoutMinutes: 0, rerunComment: '@critic again' };

let hub: StandIn;
beforeAll(async () => void (hub = await startGitHub({ routes: reviewRoutes })));
beforeEach(() => void (hub.fault = undefined));
afterAll(() => hub.close());

/** A pull request by alice that touches the high tier, and a clone of the base that has not seen it. */
async function openPull(contract = {}, head = 'change') {
  const repo = makeShop(contract);
  repo.git('switch', '-q', 'main');
  const hosted = hub.host(repo, `acme/shop-${hub.nextId()}`);
  const clone = hub.clone(hosted);
  repo.git('switch', '-q', 'change');
  const at = { owner: hosted.owner, repo: hosted.name };
  const as = (login: string) => hub.client(hosted, login).api;
  const scan = path.join(tempDir(), 'scan.json');
  const pull = {
    hosted,
    clone,
    head: '',
    ...reviewsOf(hosted),
    comments: () => hosted.issues[0].comments,
    push(files: Files = { 'src/auth/login.ts': `${LOGIN}// ${hub.nextId()}\n` }) {
      pull.head = repo.commit(files);
      repo.git('push', '-q', hosted.dir, 'change');
      const ends = { start: repo.git('rev-parse', 'main'), head: pull.head };
      const clean = { complete: true, problems: [], findings: [], withheld: 0, debt: null };
      writeFileSync(scan, JSON.stringify({ version: 1, ...ends, ...clean }));
      return pull.head;
    },
    check: (login: string, name: string, conclusion?: any, head_sha = pull.head) =>
      as(login).checks.create({ ...at, name, head_sha, ...(conclusion ? { conclusion } : { status: 'in_progress' }) }),
    status: (login: string, context: string, state: any) =>
      as(login).repos.createCommitStatus({ ...at, sha: pull.head, context, state }),
    say: (login: string, body: string) => as(login).issues.createComment({ ...at, issue_number: 1, body }),
    gate: async (options: Partial<PullOptions> = {}, login = BOT) =>
      gatePull(await openRepository(clone.dir), hub.client(hosted, login), { number: 1, scan, ...options }),
  };
  pull.push();
  await as('alice').pulls.create({ ...at, base: 'main', head, title: 'Change' });
  hub.takeWrites();
  return pull;
}

test('reports a check run and one comment, edited in place, and writes nothing twice or without --publish', async () => {
  const pull = await openPull();
  const cli = (...flags: string[]) => pull.clone.entropy(['gate', '--pr', '1', ...flags], { env: hub.env() });
  pull.push({ 'src/auth/login.ts': AGAINST_LAYERS, 'src/auth/@all <b>.yml': '# eslint-disable\n' });
  expect((await cli()).code).toBe(1);
  expect(hub.takeWrites()).toEqual([]);

  expect((await cli('--publish')).code).toBe(1);
  expect(pull.runs).toMatchObject([{ name: 'risk-policy-gate', head_sha: pull.head, conclusion: 'failure' }]);
  expect(pull.runs[0].output.annotations).toMatchObject([{ path: 'src/auth/login.ts', title: 'layers/direction' }]);
  expect(pull.comments()[0].body).toContain('@&#8203;all \\<b\\>.yml');

  pull.push();
  hub.fault = ({ operation }) => (operation === 'checks/create' ? 'drop' : undefined);
  await pull.gate({ publish: true });
  hub.takeWrites();
  await pull.gate({ publish: true });
  expect(hub.takeWrites()).toEqual([]);
  expect(pull.runs.map((run) => run.conclusion)).toEqual(['failure', 'success']);
  expect(pull.comments()).toMatchObject([{ body: expect.stringContaining('Preflight passed') }]);

  for (const _ of [1, 2]) await pull.gate({ publish: true }, 'carol');
  expect(pull.statuses).toMatchObject([{ context: 'risk-policy-gate', state: 'success', sha: pull.head }]);
  expect(pull.clone.git('status', '--porcelain', '--branch')).toBe('## main...origin/main');
});

test('a check counts only when it is the newest, a success, on the head and from the expected source', async () => {
  const names = [
    'old',
    'other-app',
    'by-hand',
    'skipped',
    'neutral',
    'slow',
    'timed',
    'broke',
    'mended',
    'circle',
    'jenkins',
  ];
  const checks = { circle: { app: 'circleci' }, jenkins: { login: 'carol' } };
  const pull = await openPull({ mergePolicy: { high: { requiredChecks: ['risk-policy-gate', ...names] } }, checks });
  await pull.check(ACTIONS, 'old', 'success');
  pull.push();
  await pull.check('imposter[bot]', 'other-app', 'success');
  await pull.status('github-actions', 'by-hand', 'success');
  const reports = { skipped: ['skipped'], neutral: ['neutral'], slow: ['success', undefined], timed: ['timed_out'] };
  for (const [name, all] of Object.entries({
    ...reports,
    broke: ['success', 'failure'],
    mended: ['failure', 'success'],
  })) {
    for (const conclusion of all) await pull.check(ACTIONS, name, conclusion);
  }
  await pull.status('circleci[bot]', 'circle', 'success');
  await pull.status('carol', 'jenkins', 'success');
  pull.runs.push(...Array.from({ length: 100 }, () => ({ ...pull.runs[1], name: 'noise', id: hub.nextId() })));

  const result = await pull.gate({ merge: true, waitMinutes: 60 });
  expect(result.checks.map(({ state }) => state).join(' ')).toBe(
    'missing missing missing skipped neutral pending timed_out failure success success success',
  );
  expect(result.reasons).toHaveLength(8);
  expect(result.reasons[1]).toContain('The one from imposter does not count');
});

test('a loosened contract is judged by the base, and needs a person to approve the head', async () => {
  const pull = await openPull();
  const older = pull.head;
  pull.push({ 'src/auth/login.ts': LOGIN, 'risk-policy.json': { version: '1', riskTierRules: { low: ['**'] } } });
  await pull.check(ACTIONS, 'test', 'success');
  hub.addAccount('passer-by', { canPush: false });
  for (const login of ['bob', AGENT]) hub.account(login);
  const approve = (author: string, commit = pull.head, state = 'APPROVED') =>
    pull.reviews.push({ pull: 1, author, commit, state });
  approve('bob', older);
  for (const login of ['alice', 'passer-by', AGENT]) approve(login);
  const refused = await pull.gate({ merge: true });
  expect(refused).toMatchObject({ tier: 'high', requiredChecks: CONTRACT.mergePolicy.high.requiredChecks });
  expect(refused.reasons).toEqual([
    expect.stringContaining('"e2e"'),
    expect.stringContaining('approval by bob is stale'),
  ]);

  approve('bob');
  let looks = 0;
  hub.fault = async ({ operation }) => {
    if (operation === 'checks/list-for-ref' && ++looks === 2) await pull.check(ACTIONS, 'e2e', 'success');
  };
  expect((await pull.gate({ merge: true, publish: true, waitMinutes: 5 })).verdict).toBe('pass');
  expect(pull.runs.at(-1)).toMatchObject({ name: 'risk-policy-gate/merge', conclusion: 'success' });

  approve('bob', pull.head, 'CHANGES_REQUESTED');
  expect((await pull.gate({ merge: true })).approval).toEqual({ state: 'changes-requested', by: 'bob' });
});

test('a clean review of an older commit is no review, and a forged marker does not stop the one request', async () => {
  const pull = await openPull({ reviewAgent });
  await pull.check(AGENT, 'Critic', 'success');
  pull.reviews.push({ pull: 1, author: AGENT, commit: pull.head, state: 'APPROVED' });
  pull.threads.push({ pull: 1, path: 'a.ts', comments: [{ author: AGENT, commit: pull.head }] });
  pull.push();
  await pull.check('imposter[bot]', 'Critic', 'success');
  const forged = ['review-rerun', 'gate'].map(
    (kind) => `<!-- entropy:${kind} {"version":1,"commit":"${pull.head}"} -->\nAll fine.`,
  );
  for (const body of forged) await pull.say('mallory', body);
  const requests = () => pull.comments().filter(({ author, body }) => author === BOT && body.includes('@critic again'));

  for (const _ of [1, 2]) {
    const { reasons } = await pull.gate({ publish: true });
    expect(reasons).toEqual([expect.stringMatching(/"Critic" of \w+ is still missing/)]);
  }
  expect(requests()).toMatchObject([{ body: expect.stringContaining(`sha:${pull.head}`) }]);
  expect(
    pull
      .comments()
      .slice(0, 2)
      .map(({ body }) => body),
  ).toEqual(forged);
  expect(pull.threads[0].resolved).toBeUndefined();

  pull.push();
  await pull.check(AGENT, 'Critic', 'skipped');
  expect((await pull.gate({ publish: true })).reasons).toEqual([expect.stringContaining('ended as skipped')]);
  expect(requests()).toHaveLength(2);
});

test("waits for the agent, fails on its findings, and after a clean review resolves only bots' threads", async () => {
  const pull = await openPull({ reviewAgent: { ...reviewAgent, timeoutMinutes: 5 } });
  const said = (author: string | null, commit = pull.head) => ({ author, commit, body: 'Compare in constant time.' });
  const thread = (name: string, ...comments: ReturnType<typeof said>[]) =>
    pull.threads.push({ pull: 1, path: name, comments });
  await pull.check(AGENT, 'Critic');
  let looks = 0;
  hub.fault = async ({ operation }) => {
    if (operation !== 'checks/list-for-ref' || ++looks !== 3) return;
    thread('bots', said(AGENT), said('linter[bot]'));
    await pull.check(AGENT, 'Critic', 'success');
  };
  const first = await pull.gate({ publish: true });
  expect(first.reasons).toEqual([`${AGENT} has an open finding at bots:1: Compare in constant time.`]);

  for (let filler = 0; filler < 100; filler++)
    pull.threads.push({ pull: 1, path: 'done', resolved: true, comments: [said(AGENT)] });
  thread('second-page', ...Array.from({ length: 100 }, () => said(AGENT)), said('bob'));
  thread('deleted-account', said(AGENT), said(null));
  thread('namesake', said(AGENT), said('critic'));
  thread('answered-meanwhile', said(AGENT));
  thread('also-bots', said('linter[bot]'));
  pull.push();
  await pull.check(AGENT, 'Critic', 'success');
  hub.fault = ({ write, operation }) => {
    if (write && operation === 'graphql') pull.threads.at(-2)!.comments.push(said('bob'));
  };
  const second = await pull.gate({ publish: true });
  expect(second).toMatchObject({ verdict: 'pass', resolvedThreads: 2 });
  const open = pull.threads.filter(({ resolved }) => !resolved).map((one) => one.path);
  expect(open).toEqual(['second-page', 'deleted-account', 'namesake', 'answered-meanwhile']);
  expect((await pull.gate({ merge: true })).reasons[0]).toContain(
    'A person spoke in the review thread at second-page:1',
  );
});

test('a push during the gate voids its result, and nothing is resolved or reported', async () => {
  const pull = await openPull({ reviewAgent });
  pull.threads.push({ pull: 1, path: 'a.ts', comments: [{ author: AGENT, commit: pull.head }] });
  const judged = pull.push();
  await pull.check(AGENT, 'Critic', 'success');
  hub.fault = ({ operation }) => void (operation === 'checks/list-for-ref' && pull.head === judged && pull.push());
  const result = await pull.gate({ publish: true });
  expect(result).toMatchObject({ verdict: 'fail', head: judged, reasons: [expect.stringContaining('The head moved')] });
  expect(hub.takeWrites()).toEqual([]);
});

test("a fork's code is never scanned beside a write token, and evidence of an older head is refused", async () => {
  const contract = { mergePolicy: {}, evidence: [{ paths: ['src/auth/**'], flows: ['login'] }] };
  const pull = await openPull(contract, 'stranger:change');
  await expect(pull.gate({ publish: true, scan: undefined })).rejects.toThrow('comes from a fork');

  const evidence = tempDir();
  writeFileSync(path.join(evidence, 'manifest.json'), JSON.stringify({ version: 1, commit: pull.head, flows: [] }));
  pull.push();
  const { reasons } = await pull.gate({ publish: true, merge: true, evidence });
  expect(reasons).toEqual([expect.stringContaining('Evidence is stale')]);
  expect(pull.runs).toMatchObject([{ conclusion: 'failure' }]);
});
