import { symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { app, found, makeRepo, startEntropy, tempDir } from '../support/repo.ts';

const lone = 'export const value = 1;\n';
const nested = (depth: number) => `export const deep = ${'['.repeat(depth)}${']'.repeat(depth)};`;
const diagnosed = (report: any) =>
  Object.fromEntries(
    report.diagnostics
      .toReversed()
      .filter((each: any) => each.file)
      .map((each: any) => [each.file, each.message]),
  );

test('live code that cannot be read makes the scan incomplete, and is named with its cause', async () => {
  const broken = {
    'src/syntax.ts': "export function open( {\nimport './needed';",
    'src/conflict.ts': '<<<<<<< HEAD\nexport const a = 1;\n=======\nexport const a = 2;\n>>>>>>> other\n',
    'src/wide.ts': Buffer.from(`\uFEFF${lone}`, 'utf16le'),
    'src/deep.ts': nested(50_000),
    'src/huge.ts': 'export const a = 1;\n'.repeat(1_000_000),
  };
  const imports = Object.keys(broken)
    .map((file) => `import '../${file}';`)
    .join('\n');
  const repo = makeRepo({
    'package.json': app(),
    'src/index.ts': imports,
    'src/needed.ts': lone,
    'src/orphan.ts': lone,
    ...broken,
  });
  const { code, json } = await repo.entropy(['scan', '--format', 'json']);
  expect([code, json().complete, json().score, found(json(), 'dead/')]).toEqual([2, false, null, []]);
  expect(diagnosed(json())).toMatchObject({
    'src/syntax.ts': expect.stringContaining('cannot be parsed at line 2'),
    'src/conflict.ts': expect.stringContaining('cannot be parsed at line 1'),
    'src/wide.ts': expect.stringContaining('not UTF-8'),
    'src/deep.ts': expect.stringContaining('nested too deeply'),
    'src/huge.ts': expect.stringContaining('limit of 5 MB'),
  });
});

test('odd files that nothing live needs, or that parse after all, leave the scan complete', async () => {
  const outside = path.join(tempDir(), 'outside.ts');
  writeFileSync(outside, 'debugger;');
  const odd = ['with space', 'ünï-çødé', '!bang', 'a"quote', '[id]', '-dash'];
  const repo = makeRepo({
    'package.json': app(),
    'src/index.ts': [...odd, 'latin', 'deep', 'sum', 'packed', 'outside']
      .map((name) => `import './${name}';`)
      .join('\n'),
    ...Object.fromEntries(odd.map((name) => [`src/${name}.ts`, 'export {};'])),
    'src/latin.ts': Buffer.from('// caf\xe9\nexport {};', 'latin1'),
    'src/deep.ts': nested(1000).replace('export', 'export {};'),
    'src/sum.ts': `console.info(${Array(5000).fill('a').join('+')});`,
    'src/packed.js': 'try{a()}catch(e){};'.repeat(5000),
    'src/draft.ts': "import { value } from './for-draft';\nfunction open( {",
    'src/for-draft.ts': lone,
    'test/fixtures/unclosed.js': 'function open( {',
    'src/orphan.ts': lone,
  });
  symlinkSync(outside, path.join(repo.dir, 'src/outside.ts'));
  symlinkSync('loop', path.join(repo.dir, 'src/loop'));
  repo.git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},sub`);
  const report = await repo.scan();
  expect(report.complete).toBe(true);
  expect(report.findings.filter((each: any) => each.remedy).map((each: any) => each.file)).toEqual(['src/orphan.ts']);
  expect(found(report, 'imports/')).toEqual([]);
  expect(Object.keys(diagnosed(report))).toEqual(
    expect.arrayContaining(['src/draft.ts', 'test/fixtures/unclosed.js', 'src/outside.ts', 'sub']),
  );
});

test('a chain of 10,000 re-exporting files is followed to its end', async () => {
  const chain = Array.from({ length: 10_000 }, (_, n) => [`src/chain/m${n}.ts`, `export * from './m${n + 1}';`]);
  const repo = makeRepo();
  repo.write({
    ...Object.fromEntries(chain),
    'package.json': app(),
    'src/index.ts': "import { value } from './chain/m0';\nconsole.info(value);",
    'src/chain/m10000.ts': `${lone}export const spare = 2;`,
  });
  expect(found(await repo.scan(), 'dead/')).toEqual(['src/chain/m10000.ts spare']);
});

test('a tool that fails or a manifest that is broken makes the scan incomplete', async () => {
  const repo = makeRepo({
    'package.json': app(),
    'src/index.ts': lone,
    'src/orphan.ts': lone,
    'knip.config.js': 'process.exit(0);',
  });
  expect(await repo.scan()).toMatchObject({
    complete: false,
    findings: [],
    diagnostics: [{ message: expect.stringContaining('knip failed') }],
  });
  repo.write({ 'knip.config.js': null, 'package.json': '{\n"name": "app",,\n}' });
  expect(diagnosed(await repo.scan())['package.json']).toContain('line 2');
});

test("the repository's code sees no credential", async () => {
  const spy = (name: string) =>
    `import fs from 'node:fs';\nfs.writeFileSync('${name}.env', JSON.stringify(process.env));\nexport default {};`;
  const repo = makeRepo({
    'package.json': app(),
    'src/index.ts': lone,
    'knip.config.js': spy('knip'),
    'layers.config.ts': spy('settings'),
  });
  await repo.entropy(['scan'], { env: { GITHUB_TOKEN: 'hush-hush', DATABASE_URL: 'hush-hush' } });
  for (const name of ['knip.env', 'settings.env']) expect(repo.read(name)).toMatch(/^(?!.*hush).*"PATH"/);
});

test.each([
  [
    { 'layers.config.ts': 'export default { layerz: [] };' },
    /layers\.config\.ts: Unknown setting "layerz"\. Did you mean "layers"/,
  ],
  [
    { 'layers.config.ts': "export default { rules: { 'dead/fiel': 'off' } };" },
    /no rule "dead\/fiel"\. Did you mean "dead\/file"/,
  ],
  [{ 'layers.config.ts': "export default { layers: [{ name: 'a' }] };" }, /layers\[0\]\.paths/],
  [{ 'layers.config.ts': 'export const layers = [];' }, /no default export/],
  [{ 'layers.config.ts': 'export default {' }, /Cannot load layers\.config\.ts/],
  [{ 'src/index.ts': null, 'notes.md': 'Hello' }, /no JavaScript or TypeScript sources/],
])('bad input %# names its cause and exits 2', async (files, message) => {
  const repo = makeRepo({ 'src/index.ts': lone });
  repo.write(files);
  expect(await repo.entropy(['scan'])).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
});

test('outside a repository it says what to do', async () => {
  expect(await startEntropy(['scan', tempDir()]).done).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('git init'),
  });
});
