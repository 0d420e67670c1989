import { mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { app, makeRepo } from '../support/repo.ts';

const shop = () =>
  makeRepo({
    'package.json': app(),
    '.prettierignore': 'dist',
    'AGENTS.md': '\uFEFF# Guide\r\n\r\nBe brief.\r\n',
    'src/index.ts': "import { page } from './ui/page';\nconsole.log(page);\n",
    'src/ui/page.ts':
      "import { order } from '../service/order';\nimport { price } from '../service/price';\nexport const page = order + price;\n",
    'src/ui/label.ts': "export const label = 'Order';\n",
    'src/service/order.ts': "import { label } from '../ui/label';\nexport const order = label;\n",
    'src/service/price.ts': "import type { Cents } from '../types/money';\nexport const price: Cents = 1;\n",
    'src/types/money.ts': 'export type Cents = number;\n',
  });

it('sets a repository up so that scan passes, a bad commit is blocked and its repair is allowed', async () => {
  const repo = shop();
  const first = await repo.entropy(['init', '--yes']);
  expect(first).toMatchObject({ code: 0, stderr: '' });
  expect(first.stdout).toMatch(/types .*\n.*service .*1 import of later layers.*\n.*ui .*\n3 of 4 imports/);
  expect(repo.read('AGENTS.md')).toMatch(
    /^\uFEFF# Guide\r\n\r\nBe brief\.\r\n\r\n[^]*`types` → `service` → `ui`.*\r\n/,
  );
  expect(repo.read('.prettierignore')).toBe('dist\nentropy-baseline.json\n');
  expect(await repo.scan()).toMatchObject({ complete: true, findings: [], accepted: [{ rule: 'layers/direction' }] });
  repo.commit({}, 'Set up entropy');

  const good = repo.read('src/service/price.ts');
  const bad = `import { label } from '../ui/label';\n${good}console.log(label);\n`;
  expect(() => repo.commit({ 'src/service/price.ts': bad }, 'Bad')).toThrow(/layers\/direction[^]*Fix:/);

  // A second run must not take the chance to accept the new finding.
  expect((await repo.entropy(['init', '--yes'])).stdout).toBe('Nothing was changed.\n');
  expect(repo.git('status', '--porcelain')).toBe('M  src/service/price.ts');

  repo.commit({ 'src/service/price.ts': `// Repaired.\n${good}` }, 'Good');
  expect(repo.git('log', '--format=%s')).toBe('Good\nSet up entropy\nStart');
});

it('writes nothing without consent, and only the steps asked for', async () => {
  const repo = shop();
  expect(await repo.entropy(['init'])).toMatchObject({ code: 2, stderr: expect.stringContaining('--yes') });
  expect((await repo.entropy(['init', '--dry-run', '--skip', 'baseline'])).stdout).toContain(
    'Would write layers.config.ts',
  );
  expect((await repo.entropy(['init', '-y', '--only', 'layer'])).stderr).toContain('Did you mean "layers"?');
  expect(await repo.entropy(['graph'])).toMatchObject({
    stdout: expect.stringContaining('1 violation'),
    stderr: expect.stringContaining('would propose'),
  });
  expect([repo.git('status', '--porcelain'), repo.has('.git/hooks/pre-commit')]).toEqual(['', false]);

  repo.write({ 'src/index.ts': 'import {' });
  const broken = await repo.entropy(['init', '-y', '--only', 'guide,baseline', '--format', 'json']);
  expect(broken).toMatchObject({ code: 2, stderr: expect.stringContaining('src/index.ts') });
  expect(broken.json().steps).toMatchObject([
    { step: 'guide', outcome: 'written' },
    { step: 'baseline', outcome: 'failed' },
  ]);
});

it("puts the files it creates, and a rewritten baseline, through the repository's formatter", async () => {
  const repo = shop();
  repo.write({
    'package.json': { ...app(), devDependencies: { oxfmt: '*' } },
    '.oxfmtrc.json': { useTabs: true, semi: false },
  });
  mkdirSync(path.join(repo.dir, 'node_modules/.bin'), { recursive: true });
  symlinkSync(path.resolve('node_modules/.bin/oxfmt'), path.join(repo.dir, 'node_modules/.bin/oxfmt'));

  await repo.entropy(['init', '--yes', '--only', 'layers,guide,gate']);
  expect(repo.read('layers.config.ts')).toMatch(/^\tlayers: \[\n\t\t\{ name: "types"/m);
  expect(repo.read('risk-policy.json')).toContain('\t\t"low": ["**"]');
  expect(repo.read('AGENTS.md')).toMatch(/^\uFEFF# Guide\r\n/);

  await repo.entropy(['baseline']);
  expect(repo.read('entropy-baseline.json')).toContain('\t\t\t"rule": "layers/direction"');
  expect(await repo.scan()).toMatchObject({ complete: true, findings: [] });
});
