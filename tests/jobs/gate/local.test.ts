import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { makeRepo, tempDir } from '../../support/repo.ts';
import { AGAINST_LAYERS, CONTRACT, LOGIN, makeShop } from './shop.ts';

async function gate(repo: ReturnType<typeof makeRepo>, ...flags: string[]) {
  const run = await repo.entropy(['gate', '--base', 'main', '--format', 'json', ...flags]);
  return { code: run.code, ...run.json() };
}

test('the highest tier touched wins, a rename counts on both sides, and the tip of the base sets the rules', async () => {
  const repo = makeShop({}, { 'src/auth/notes.txt': 'notes\n' });
  repo.commit({ 'README.md': 'Hello\n' });
  repo.write({ 'src/auth/login.ts': AGAINST_LAYERS });
  const low = await gate(repo);
  expect(low).toMatchObject({ code: 0, tier: 'low', requiredChecks: ['test'], verdict: 'pass', reasons: [] });
  expect(low.notes).toEqual(['Only commits are judged. Not committed: src/auth/login.ts.']);

  repo.commit({ 'src/auth/login.ts': LOGIN, 'src/auth/notes.txt': null, 'notes.txt': 'notes\n' });
  repo.git('switch', '-q', 'main');
  repo.commit({ 'risk-policy.json': { ...CONTRACT, mergePolicy: { high: { requiredChecks: ['audit'] } } } });
  repo.git('switch', '-q', 'change');
  expect(await gate(repo)).toMatchObject({ code: 0, tier: 'high', requiredChecks: ['audit'] });
  expect(repo.git('status', '--porcelain')).toBe('');
  expect(repo.git('worktree', 'list').split('\n')).toHaveLength(1);
});

test('a change cannot loosen its own contract, settings or baseline', async () => {
  const repo = makeShop();
  repo.write({ 'src/auth/login.ts': AGAINST_LAYERS });
  await repo.entropy(['baseline']);
  repo.commit({
    'risk-policy.json': { version: '1', riskTierRules: { low: ['**'] } },
    'layers.config.ts': 'export default {};\n',
  });
  const result = await gate(repo);
  expect(result).toMatchObject({ code: 1, tier: 'high', verdict: 'fail' });
  expect(result.requiredChecks).toEqual(CONTRACT.mergePolicy.high.requiredChecks);
  expect(result.reasons).toEqual([expect.stringContaining('New layers/direction at src/auth/login.ts:1')]);
  expect(result.notes[0]).toContain('entropy-baseline.json, layers.config.ts and risk-policy.json');
});

test('refuses drifting docs, a broken contract and added debt, and lists weakened tests and suppressions', async () => {
  const testOf = (it: string) =>
    `import { login } from './login.ts';\n${it}('lets in', () => { expect(login('a')).toBe(true); });\n`;
  const repo = makeShop(
    { docsDriftRules: [{ paths: ['src/auth/**'], docs: ['docs/auth.md'] }] },
    { 'src/auth/login.test.ts': testOf('it'), 'docs/auth.md': '# Auth\n' },
  );
  repo.git('switch', '-q', 'main');
  repo.commit({
    'layers.config.ts': repo.read('layers.config.ts').replace('{\n', '{ gate: { maxDebtIncrease: 0 },\n'),
  });
  repo.git('switch', '-q', 'change');
  repo.commit({
    'src/auth/login.ts': `// entropy-ignore layers/direction: only for now\n${AGAINST_LAYERS}`,
    'src/auth/login.test.ts': testOf('it.skip'),
    'docs/auth.md': null,
    'risk-policy.json': '{ "version": "1", ',
  });
  const result = await gate(repo);
  expect(result.reasons).toEqual([
    expect.stringMatching(/^The change breaks the contract. risk-policy.json:1: Not valid JSON/),
    expect.stringMatching(/^Debt rises from/),
    expect.stringMatching(/changed without its docs. Update docs\/auth.md/),
  ]);
  const { stdout } = await repo.entropy(['gate', '--base', 'main']);
  expect(stdout).toContain('- src/auth/login.test.ts:2 The test "lets in" no longer always runs.');
  expect(stdout).toContain('- src/auth/login.ts:1 entropy-ignore layers/direction');
});

test('the merge stage needs each check and an approval of this very commit', async () => {
  const repo = makeShop({
    mergePolicy: {
      high: { requiredChecks: ['risk-policy-gate', 'test'], requireApproval: true },
      low: { requiredChecks: ['e2e'] },
    },
    checks: { test: { run: 'grep -q trim src/auth/login.ts' } },
  });
  repo.commit({ 'README.md': 'Hello\n' });
  expect((await gate(repo, '--merge')).checks).toMatchObject([{ name: 'e2e', state: 'missing' }]);

  repo.commit({ 'src/auth/login.ts': LOGIN.replace('name.length', 'name.trim().length') });
  expect(await gate(repo, '--merge')).toMatchObject({
    code: 1,
    reasons: [expect.stringContaining('Nobody has approved')],
  });
  expect((await repo.entropy(['gate', 'approve'])).stdout).toContain('by Test');
  expect(await gate(repo, '--merge')).toMatchObject({ code: 0, approval: { state: 'approved' } });

  repo.commit({ 'src/auth/login.ts': LOGIN.replace('> 0', '> 1') });
  const later = await gate(repo, '--merge');
  expect(later).toMatchObject({ code: 1, approval: { state: 'stale' }, checks: [{ name: 'test', state: 'failure' }] });
});

test('a saved scan holds no secret, counts only for its own commits, and is read without running any code', async () => {
  const ran = path.join(tempDir(), 'ran');
  const settings = `import { writeFileSync } from 'node:fs';\nwriteFileSync(${JSON.stringify(ran)}, '');\nexport default {};\n`;
  const repo = makeShop({}, { 'layers.config.ts': settings });
  const file = path.join(tempDir(), 'scan.json');
  expect(await gate(repo, '--scan', file)).toMatchObject({ code: 2, reasons: [expect.stringContaining('no result')] });
  expect(existsSync(ran)).toBe(false);

  const token = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_');
  repo.commit({ 'src/ui/banner.ts': `export const banner = '${token}';\n` });
  const saved = await gate(repo, '--save-scan', file);
  expect(saved.reasons).toEqual([expect.stringContaining('1 new finding cannot be shown here')]);
  expect(readFileSync(file, 'utf8')).not.toMatch(/banner|exposure|ghp_/);
  expect((await gate(repo, '--scan', file)).reasons).toEqual(saved.reasons);

  repo.commit({ 'src/auth/login.ts': 'export const login = (;\n' });
  expect((await gate(repo, '--scan', file)).reasons).toEqual([expect.stringContaining('The scan is stale')]);
  expect(await gate(repo)).toMatchObject({ code: 2, verdict: 'fail', complete: false });
});

test('bad input gets its cause and exit 2', async () => {
  const repo = makeRepo({ 'a.txt': 'a\n' });
  const cases = [
    [[], 'Say what to judge'],
    [['--base', 'nope'], 'no commit "nope"'],
    [['--base', 'main', '--publish'], 'cannot be used with'],
    [['--pr', '1.5'], "pull request's number"],
    [['--pr', '1'], 'GITHUB_TOKEN is not set'],
    [['evidence'], 'Give either --playwright'],
    [['evidence', '--playwright', 'a.txt'], 'not a JSON report of Playwright'],
  ] as const;
  for (const [flags, cause] of cases) {
    expect(await repo.entropy(['gate', ...flags])).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
  }
});
