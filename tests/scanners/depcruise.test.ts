import { expect, it } from 'vitest';
import { app, makeRepo } from '../support/repo.ts';

const CONFIG = `
if (process.env.GITHUB_TOKEN) throw new Error('It can read the token.');
console.log('Noise from the settings.');
module.exports = {
  forbidden: [
    { name: 'no-db-in-ui', severity: 'error', comment: 'Go through a service.', from: { path: '^src/ui' }, to: { path: '^src/db' } },
    { name: 'no-circular', severity: 'warn', from: {}, to: { circular: true } },
    { name: 'no-orphans', severity: 'info', from: { orphan: true }, to: {} },
    { name: 'resolvable', severity: 'error', from: {}, to: { couldNotResolve: true } },
  ],
};`;

it("runs a repository's dependency-cruiser rules, and is incomplete when they cannot run", async () => {
  const repo = makeRepo({
    'package.json': app({
      scripts: { check: 'depcruise src --config .dependency-cruiser.cjs' },
      dependencies: { pg: '8' },
    }),
    '.dependency-cruiser.cjs': CONFIG,
    'src/index.ts': "import './ui/page';\n",
    'src/ui/page.ts': "// The page.\nimport { query } from '../db/query';\nquery();\n",
    'src/db/query.ts': "import { pool } from './pool';\nexport const query = () => pool;\n",
    'src/db/pool.ts': "import 'pg';\nimport { query } from './query';\nexport const pool = [query];\n",
    'src/alone.ts': 'export {};\n',
    'other/not-cruised.ts': 'export {};\n',
  });
  const report = (await repo.entropy(['scan', '--format', 'json'], { env: { GITHUB_TOKEN: 'x' } })).json();
  expect(report.complete).toBe(true);
  expect(report.findings.filter(({ rule }: any) => rule.startsWith('depcruise/'))).toMatchObject([
    { rule: 'depcruise/no-orphans', severity: 'info', file: 'src/alone.ts' },
    { rule: 'depcruise/no-circular', severity: 'warning', file: 'src/db/pool.ts', line: 2 },
    {
      rule: 'depcruise/no-db-in-ui',
      severity: 'error',
      file: 'src/ui/page.ts',
      line: 2,
      fix: expect.stringContaining('Go through a service.'),
    },
  ]);
  expect(report.diagnostics).toContainEqual({
    file: '.dependency-cruiser.cjs',
    message: expect.stringContaining('not installed'),
  });

  repo.write({ '.dependency-cruiser.cjs': "throw new Error('Broken settings');" });
  expect(await repo.scan()).toMatchObject({
    complete: false,
    diagnostics: [
      { file: '.dependency-cruiser.cjs', blocking: true, message: expect.stringContaining('Broken settings') },
    ],
  });

  repo.write({ 'layers.config.ts': "export default { rules: { 'depcruise/*': 'off' } };" });
  expect((await repo.scan()).complete).toBe(true);
});
