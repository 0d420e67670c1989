import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { actionlint, need } from '../../support/programs.ts';
import { app, makeRepo } from '../../support/repo.ts';

test('init writes a contract, and workflows in which no job has both a write token and the change', async (context) => {
  const repo = makeRepo({
    'package.json': app(),
    'src/index.ts': '',
    'src/(shop)/billing/pay.sql': '',
    'tests/auth/a.test.ts': '',
  });
  expect((await repo.entropy(['init', '--yes', '--only', 'gate'])).code).toBe(0);
  const { scan } = parse(repo.read('.github/workflows/entropy-gate-scan.yml')).jobs;
  expect(scan.permissions).toEqual({ contents: 'read' });
  expect(JSON.stringify(scan)).not.toMatch(/secrets\.|github\.token/);
  const publishing = parse(repo.read('.github/workflows/entropy-gate.yml'));
  expect(Object.keys(publishing.on)).toEqual(['workflow_run']);
  const { steps } = publishing.jobs.publish;
  expect(steps[0].with).toEqual({ 'fetch-depth': 0, 'persist-credentials': false });
  const gates = steps.map(({ run = '' }) => run).filter((run: string) => run.startsWith('np'));
  expect(gates).toEqual([expect.stringContaining('--scan'), expect.stringMatching(/--scan .* --merge/)]);

  const base = repo.commit();
  repo.commit({ 'src/(shop)/billing/pay.sql': 'select 1;\n' });
  const { files, notes } = (await repo.entropy(['gate', '--base', base, '--format', 'json'])).json();
  expect(files).toEqual([{ file: 'src/(shop)/billing/pay.sql', tier: 'high' }]);
  expect(notes).toEqual([expect.stringContaining('needs a review')]);
  expect(repo.read('risk-policy.json')).not.toContain('tests/auth');
  need('actionlint', context);
  expect(actionlint(repo.dir)).toBe('');
});
