import { existsSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { app, ourBranches } from '../../support/repo.ts';
import { causesOf, FAULTY, fingerprintIn, FIX, FIXED, makeShop, scriptedAgent, settings, testOf } from './shop.ts';
import type { Move } from './shop.ts';

let fingerprint: string;
beforeAll(async () => void (fingerprint = await fingerprintIn(makeShop())));

async function remediate(
  repo: ReturnType<typeof makeShop>,
  agent: { command: string },
  flags: string[] = [],
  env = {},
) {
  const args = ['remediate', '--finding', fingerprint, '--agent', agent.command, '--format', 'json', ...flags];
  const run = await repo.entropy(args, { env });
  expect(run.stderr).toBe('');
  return { code: run.code, ...run.json() };
}

const writing = (write: Move['write']): Move => ({ write: { ...FIX.write, ...write } });
const price = (text: string): Move => ({ write: { 'src/core/price.js': text } });

test('an agent that fixes properly yields a branch, and is given no credential, ignored file or shared ref', async () => {
  const repo = makeShop({
    'layers.config.ts': settings({ remediate: { env: ['MODEL_KEY', 'GITHUB_TOKEN'], versionCommand: 'echo 1.2.3' } }),
    'docs/lessons/core.md': '# core\n\n## Prices lost a cent\n\n- Paths: `src/core/price.js`\n',
  });
  repo.git('config', 'http.extraheader', 'AUTHORIZATION: basic hidden');
  repo.write({ 'src/index.js': '// Work in progress\n' });
  const shell =
    'git config --list; git branch entropy/sneaked; git commit -qam Mine --allow-empty; git status --porcelain';
  const agent = scriptedAgent({ ...price(FIXED.replace('EUR', 'USD')), shell }, FIX);
  const command = `API_KEY=sesame-1234 ${agent.command}`;
  const report = await remediate(repo, { command }, [], {
    GITHUB_TOKEN: 'hidden',
    GH_TOKEN: 'hidden',
    MODEL_KEY: 'given',
  });

  expect(causesOf(report)).toEqual(['preflight', 'implementer check-failed', 'implementer']);
  expect(report).toMatchObject({ code: 0, outcome: 'repaired', versions: { agent: '1.2.3' } });
  expect(report.criteria.map(({ met }: any) => met)).toEqual([true, true, true]);
  expect(report.deletions).toEqual(['src/core/price.js: 3 lines']);
  expect(JSON.stringify(report)).not.toContain('sesame');
  expect(ourBranches(repo)).toEqual([report.branch]);
  expect(repo.git('diff', '--name-only', 'main', report.branch)).toBe('src/core/price.js');
  expect(repo.git('rev-parse', `${report.branch}^`)).toBe(repo.git('rev-parse', 'main'));
  expect(repo.git('status', '--porcelain')).toBe('M src/index.js');
  expect(repo.git('worktree', 'list').split('\n')).toHaveLength(1);

  const [first, second] = agent.runs();
  for (const part of ['## Fix instruction', '## Acceptance criteria', '- src/core/price.js', 'Prices lost a cent']) {
    expect(first.task).toContain(part);
  }
  expect(first.env.MODEL_KEY).toBe('given');
  expect(JSON.stringify(first)).not.toContain('hidden');
  expect(first.files).not.toContain('.env');
  expect(second.task).toMatch(/Why the last try was refused[^]*1\.5 USD/);
});

test('agents that suppress, delete the test, stray, idle, loop or hang yield none, and their failures are tallied', async () => {
  const repo = makeShop();
  const looping = ['A', 'B', 'C', 'D'].map((unit) => price(FIXED.replace('EUR', unit)));
  const twice = (cause: string) => [`implementer ${cause}`, `implementer ${cause}`];
  const agents: [Move[], string[], string][] = [
    [[price(`// entropy-ignore layers/direction: it is fine\n${FAULTY}`)], twice('suppression'), 'no progress'],
    [[writing({ 'test/price.test.js': null })], twice('weakened-test'), 'no progress'],
    [[writing({ 'README.md': 'Hello\n' })], twice('out-of-scope'), 'no progress'],
    [[{}], twice('no-change'), 'no progress'],
    [[price(`${FAULTY}// One\n`), price(`${FAULTY}// Two\n`)], twice('check-failed'), 'no progress'],
    [looping, Array(3).fill('implementer check-failed'), 'used up its tries'],
  ];
  for (const [moves, causes, stopped] of agents) {
    const report = await remediate(repo, scriptedAgent(...moves));
    expect(causesOf(report)).toEqual(['preflight', ...causes]);
    expect(report).toMatchObject({ code: 1, outcome: 'handed-over', stopped: expect.stringContaining(stopped) });
    expect(report.criteria.filter(({ met }: any) => met)).toEqual([]);
  }
  repo.write({ 'layers.config.ts': settings({ remediate: { timeoutSeconds: 2 } }) });
  const hanging = scriptedAgent({ ...FIX, hang: true });
  expect(causesOf(await remediate(repo, hanging))).toEqual(['preflight', 'implementer timed-out']);
  for (const { pid } of hanging.runs())
    await expect.poll(() => existsSync(`/proc/${pid}/cwd`), { timeout: 30_000 }).toBe(false);
  expect(ourBranches(repo)).toEqual([]);
  expect(repo.git('log', '--patch', 'entropy-state')).not.toContain('ERR_ASSERTION');

  expect((await repo.entropy(['remediate', '--history', '--format', 'json'])).json()).toMatchObject({
    attempts: 7,
    repaired: 0,
    causes: {
      'check-failed': 5,
      suppression: 2,
      'weakened-test': 2,
      'out-of-scope': 2,
      'no-change': 2,
      'timed-out': 1,
    },
  });
});

test('no allowance opens the settings, the hooks, the scripts or an existing assertion, and size is capped', async () => {
  const repo = makeShop({
    'layers.config.ts': settings({ remediate: { attempts: 1, maxFiles: 4, protect: ['deploy.*'] } }),
  });
  const agent = scriptedAgent({
    ...writing({
      'layers.config.ts': 'export default {};\n',
      'package.json': JSON.stringify(app({ main: 'src/index.js', scripts: { test: 'true' } })),
      'deploy.txt': 'now\n',
      'test/price.test.js': testOf(150, '1.5'),
    }),
    shell: 'mkdir .husky && echo true > .husky/pre-commit',
  });
  const report = await remediate(repo, agent, ['--allow', '**']);
  expect(causesOf(report).at(-1)).toBe('implementer weakened-test protected-path oversize');
  expect(report.steps[1].failures[1].message).toContain(
    '.husky/pre-commit, deploy.txt, layers.config.ts and package.json',
  );
});

test('no agent starts on an unsound base, past an open question, or without being set up', async () => {
  const unused = scriptedAgent(FIX);
  const broken = await remediate(makeShop({ 'test/price.test.js': testOf(1, 'wrong') }), unused);
  expect([broken.code, ...causesOf(broken)]).toEqual([1, 'preflight unsound-base']);
  expect(broken.output).toContain('wrong');

  const planner = scriptedAgent({ print: '1. Inline it.\n- **Question:** Is it always euros?\n' });
  const repo = makeShop({ 'layers.config.ts': settings({ remediate: { planner: planner.command } }) });
  expect((await remediate(repo, unused)).steps[1].failures).toEqual([
    { cause: 'open-questions', message: 'Is it always euros?' },
  ]);

  const refusals = [
    [['--finding', fingerprint], 'No coding agent is set up'],
    [['--finding', 'ffffff', '--agent', unused.command], 'no finding with the fingerprint'],
    [['--agent', unused.command], 'Say what to repair'],
  ] as const;
  for (const [flags, cause] of refusals) {
    expect(await repo.entropy(['remediate', ...flags])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(cause),
    });
  }
  expect(unused.runs()).toEqual([]);
});

test('the plan reaches the implementer, and the reviewer sees only the task and the diff', async () => {
  const agent = scriptedAgent({ print: 'Inline the currency.\nQuestion: none' }, price(`${FIXED}// Ugly\n`), FIX);
  const reviewer = scriptedAgent(
    { print: 'VERDICT: APPROVE is too much.\nDrop the comment.\n**Verdict: reject**' },
    { print: 'VERDICT: APPROVE' },
  );
  const report = await remediate(makeShop(), agent, [
    '--plan',
    '--reviewer',
    reviewer.command,
    '--note',
    'Always euros.',
  ]);
  expect(causesOf(report)).toEqual([
    'preflight',
    'planner',
    'implementer',
    'reviewer review-rejected',
    'implementer',
    'reviewer',
  ]);
  expect(agent.runs()[2].task).toMatch(/Always euros[^]*Inline the currency[^]*Drop the comment/);
  expect(reviewer.runs()[0]).toMatchObject({ files: [], task: expect.stringContaining('+// Ugly') });
  expect(reviewer.runs()[0].task).not.toContain('Inline the currency');
});
