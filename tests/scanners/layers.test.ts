import { expect, test } from 'vitest';
import { app, found, makeRepo } from '../support/repo.ts';

const finding = (report: any, file: string, rule: string) =>
  report.findings.find((each: any) => each.file === file && each.rule === rule);

test('direction follows barrels, counts types, and works out a fix', async () => {
  const repo = makeRepo({
    'package.json': app({ dependencies: { pg: '8' } }),
    'layers.config.ts': `import { defineConfig } from 'entropy-gc';\r\nexport default defineConfig({
      layers: [
        { name: 'types', paths: 'src/types' },
        { name: 'repo', paths: ['./src/repo/**'], packages: ['pg', 'node:fs'] },
        { name: 'service', paths: ['src/service/**'], fix: 'Pass the text in.' },
        { name: 'ui', paths: ['src/ui/**', 'src/screens/**'] },
      ],
      providers: ['src/ui/clock.ts'],
    });`,
    'src/index.ts': "export * from './service/mail';\nexport * from './service/tax';\nexport * from './types/prefs';",
    'src/all.ts': "export * from './ui/banner';\nexport { RATE } from './types/rate';",
    'src/types/rate.ts': 'export const RATE = 2;',
    'src/types/prefs.ts': "export type Prefs = import('../ui/banner').Look;",
    'src/repo/users.ts': "import 'pg';\nimport 'fs';",
    'src/ui/banner.ts': 'export const banner = 1;\nexport interface Look {}',
    'src/ui/clock.ts': 'export const now = 1;',
    'src/service/mail.ts':
      "import * as all from '../all';\nimport 'pg/lib/client';\nexport const mail = all.banner + all.RATE;",
    'src/service/tax.ts':
      "import { RATE } from '../all';\nimport { now } from '../ui/clock';\nexport const tax = RATE + now;",
    'src/service/whole.ts': "import * as whole from '../all';\nexport default whole;",
    'src/service/tax.test.ts': "import { banner } from '../ui/banner';\ntest('a', () => expect(banner).toBe(1));",
  });
  const { code, json } = await repo.entropy(['scan', '--format', 'json']);
  const report = json();
  expect(code).toBe(1);
  expect(found(report, 'layers/')).toEqual([
    'src/service/mail.ts banner',
    'src/service/mail.ts pg',
    'src/service/whole.ts whole',
    'src/types/prefs.ts Look',
  ]);
  expect(finding(report, 'src/service/mail.ts', 'layers/direction')).toMatchObject({
    line: 1,
    message: 'service imports banner from ui, which comes after it: src/ui/banner.ts (through src/all.ts).',
    fix: expect.stringMatching(/^Pass banner in from the caller.* Pass the text in\.$/),
    related: [{ file: 'src/ui/banner.ts', line: 1 }],
  });
  expect(finding(report, 'src/types/prefs.ts', 'layers/direction').remedy).toEqual({
    kind: 'move-type',
    name: 'Look',
    from: 'src/ui/banner.ts',
    toLayer: 'types',
  });
  expect(report.diagnostics).toEqual([
    { file: 'layers.config.ts', message: expect.stringContaining('"src/screens/**" of the layer ui matches nothing') },
  ]);
});

test('domains meet only at their index', async () => {
  const report = await makeRepo({
    'layers.config.ts': "export default { domains: ['src/domains/*/'] };",
    'src/shortcut.ts': "export { shelf } from './domains/stock/shelf';",
    'src/domains/stock/index.ts': "export { reserve } from './shelf';",
    'src/domains/stock/shelf.ts': 'export const shelf = 1;\nexport const reserve = 2;',
    'src/domains/orders/proper.ts': "import { reserve } from '../stock';\nreserve;",
    'src/domains/orders/offered.ts': "import { reserve } from '../stock/shelf';\nreserve;",
    'src/domains/orders/sly.ts': "import { shelf } from '../../shortcut';\nshelf;",
  }).scan();
  expect(found(report, 'layers/')).toEqual([
    'src/domains/orders/offered.ts reserve',
    'src/domains/orders/sly.ts shelf',
  ]);
  expect(finding(report, 'src/domains/orders/offered.ts', 'layers/cross-domain').remedy.kind).toBe('use-index');
  expect(finding(report, 'src/domains/orders/sly.ts', 'layers/cross-domain').fix).toMatch(
    /^Export shelf from src\/domains\/stock\/index.ts/,
  );
});

test('a cycle is one finding a group, made only of imports that run', async () => {
  const ring = Array.from({ length: 30 }, (_, n) => [
    `ring/m${n}.js`,
    `const next = require('./m${(n + 1) % 30}');\nmodule.exports = () => next;`,
  ]);
  const typed = {
    'a.ts': "import { b } from './b';\nexport interface A {}\nexport const a = b;",
    'b.ts': "import { A } from './a';\nexport const b: A = {};",
  };
  const within = (folder: string) => Object.entries(typed).map(([file, text]) => [`${folder}/${file}`, text]);
  const report = await makeRepo({
    ...Object.fromEntries([...ring, ...within('erased'), ...within('kept')]),
    'kept/tsconfig.json': { compilerOptions: { verbatimModuleSyntax: true } },
    'passed/a.ts': "export { B } from './b';\nexport const a = 1;",
    'passed/b.ts': "import { a } from './a';\nexport interface B {}\nexport const b = a;",
    'self/index.ts': "export * from '.';",
    'self/idiom.ts': "export * as Idiom from './idiom';",
    'lazy/a.ts': "export const a = () => import('./b');",
    'lazy/b.ts': "import { a } from './a';\na();",
    'barrel/index.ts': "export * from './mixer';\nexport * from './rate';",
    'barrel/rate.ts': 'export const RATE = 1;',
    'barrel/mixer.ts': "import { RATE } from '.';\nexport const mix = RATE;",
  }).scan();
  const cycles = report.findings.filter((each: any) => each.rule === 'layers/cycle');
  expect(cycles.map((each: any) => [each.file, (each.related?.length ?? 0) + 1, each.remedy?.kind])).toEqual([
    ['barrel/mixer.ts', 2, 'bypass-barrel'],
    ['kept/b.ts', 2, 'import-type'],
    ['ring/m0.js', 30, undefined],
    ['self/index.ts', 1, undefined],
  ]);
});

test('suppressions silence a finding, and faulty ones are named', async () => {
  const report = await makeRepo({
    'src/a.ts': [
      '// entropy-ignore imports/unresolved: written by the deploy step',
      '/** Stands between. */',
      "import './one';",
      '// ENTROPY-IGNORE imports/unresolved',
      "import './two';",
      '// entropy-ignore layers/cycle: nothing here',
      "import './three';",
      '// entropy-ignore layers/cicle: misspelt',
      "const text = '// entropy-ignore layers/cycle: only a string';",
    ].join('\r\n'),
  }).scan();
  expect(found(report, 'imports/')).toEqual(['src/a.ts ./three']);
  expect(report.accepted.map((each: any) => [each.symbol, each.acceptedBy])).toEqual([
    ['./one', 'suppression'],
    ['./two', 'suppression'],
  ]);
  expect(report.diagnostics.filter((each: any) => each.file).map((each: any) => each.message)).toEqual([
    expect.stringContaining('line 4 gives no reason'),
    expect.stringContaining('line 6 is unused'),
    expect.stringContaining('line 8 names "layers/cicle"'),
  ]);
});
