import { describe, expect, it } from 'vitest';
import { duplicatesSchema } from '../../src/config/duplicates.ts';
import { compareTexts } from '../../src/scanners/duplicates/compare.ts';
import { app, linesOf, makeRepo } from '../support/repo.ts';

const STEPS = `  const days = new Map();
  for (const visit of visits) {
    if (visit.bot || visit.seconds < 2) continue;
    const day = visit.at.toISOString().slice(0, 10);
    days.set(day, (days.get(day) ?? 0) + visit.seconds);
  }
  const rows = [...days].map(([day, seconds]) => ({ day, minutes: Math.ceil(seconds / 60) }));
  rows.sort((a, b) => a.day.localeCompare(b.day));
  if (rows.length > 31) {
    rows.splice(0, rows.length - 31);
  }
`;
const tally = (name: string) => `export function ${name}(visits) {\n${STEPS}  return rows;\n}\n`;

function compare(files: Record<string, string>, settings = {}) {
  const comparison = {
    texts: new Map(Object.entries(files)),
    roles: ['source' as const],
    settings: duplicatesSchema.parse(settings),
  };
  return compareTexts(comparison);
}

function search(files: Record<string, string>, settings = {}) {
  const { families, diagnostics } = compare(files, settings);
  const named = families.map(
    ({ near, copies }) =>
      `${near ? 'near' : 'same'}: ${copies.map((copy) => `${copy.file}:${copy.line}-${copy.endLine}`).join(' ')}`,
  );
  return [...named, ...diagnostics.map(({ file, message }) => `${file}: ${message}`)];
}

describe('families', () => {
  it('finds a copy below an import of several lines', () => {
    const imports = `import {\n${Array.from({ length: 30 }, (_, n) => `  name${n},\n`).join('')}} from './names';\n`;
    expect(search({ 'a.ts': imports + tally('a'), 'b.ts': tally('b') })).toEqual([
      expect.stringMatching(/^same: a\.ts:33-\d+ b\.ts:1-/),
    ]);
  });

  it('joins exact, renamed and typed copies, however their files are saved', () => {
    const renamed = tally('b')
      .replaceAll('visit', 'hit')
      .replaceAll('rows', 'list')
      .replace('  for', '  // Each one.\n  for');
    const typed = `export const c = (visits: Visit[]): Row[] => {\n${STEPS.replace('Map()', 'Map<string, number>()')}  return rows as Row[];\n};\n`;
    expect(
      search({
        'a.js': tally('a'),
        'b #!ü.ts': renamed,
        'c.tsx': typed,
        'd.mjs': `// ${'é😀'.repeat(50)}\r\n${tally('d').replaceAll('\n', '\r\n')}`,
        'e.vue': `<template><p /></template>\n<script lang="ts">\n${tally('e')}</script>\n`,
      }),
    ).toEqual(['same: a.js:1-14 b #!ü.ts:1-15 c.tsx:1-14 d.mjs:2-15 e.vue:3-16']);
  });

  it('finds near copies, unless they differ too much', () => {
    const near = tally('b').replace('31) {', '7) {\n    console.warn(rows);').replace('/ 60', '/ 3600');
    const far = tally('b').replace(/\.(bot|seconds|at|slice|ceil|splice)\b/g, '.other$1');
    expect(search({ 'a.ts': tally('a'), 'b.ts': near })).toEqual(['near: a.ts:1-14 b.ts:1-15']);
    expect(search({ 'a.ts': tally('a'), 'b.ts': far })).toEqual([]);
  });

  it('does not call code a clone when it uses its variables otherwise', () => {
    expect(search({ 'a.ts': tally('a'), 'b.ts': tally('b').replace('return rows', 'return days') })).toEqual([
      'near: a.ts:1-14 b.ts:1-14',
    ]);
  });

  it('cuts a shared block out of different functions at whole statements', () => {
    const around = (name: string) =>
      `export function ${name}(visits) {\n${linesOf(6, (n) => `  ${name}${n}(${name === 'a' ? 'visits' : ''});`)}\n${STEPS}  ${name === 'a' ? 'return' : 'throw'} rows;\n}\n`;
    expect(search({ 'a.ts': around('a'), 'b.ts': around('b') })).toEqual(['same: a.ts:8-18 b.ts:8-18']);
  });

  it('takes a declared function as a function, and a callback as a block', () => {
    const kinds = (text: string) =>
      compare({ 'a.ts': text, 'b.ts': text }).families.map(({ copies }) => copies[0]!.kind);
    expect(kinds(`before();\n${tally('a').replace('export ', '')}`)).toEqual(['top-level function']);
    expect(kinds(`listen((visits) => {\n${STEPS}});`)).toEqual(['block']);
  });

  it('finds copies that follow one another in a file', () => {
    expect(search({ 'a.ts': ['a', 'b', 'c', 'd'].map(tally).join('') })).toEqual([
      'same: a.ts:1-14 a.ts:15-28 a.ts:29-42 a.ts:43-56',
    ]);
  });

  it('makes one family of two hundred copies', () => {
    const files = Object.fromEntries(Array.from({ length: 200 }, (_, n) => [`f${n}.ts`, tally(`f${n}`)]));
    expect(search(files).map((family) => family.split(' ').length - 1)).toEqual([200]);
  });

  it.each(
    Object.entries({
      imports: linesOf(20, (n) => `import { a${n}, b${n} } from './m${n}';`),
      header: `/*\n${linesOf(30, (n) => ` * Clause ${n}: use(it) && share(it) as you like, at your own risk.`)}\n */`,
      overloads: `${linesOf(12, (n) => `export function f(a: T${n}, b: (c: T${n}) => void): T${n};`)}\nexport function f() {}`,
      types: `export interface Row {\n${linesOf(20, (n) => `  get${n}(id: string): Promise<number>;`)}\n}`,
      table: `export const rows = [\n${linesOf(30, (n) => `  { id: ${n}, name: t('n${n}'), size: 3, color: 'red', open: true, x: 1 },`)}\n];`,
      wiring: `export class A {\n  constructor(o) {\n${linesOf(20, (n) => `    this.p${n} = o.p${n};`)}\n  }\n}`,
      'compiler output': `${tally('a')}//# sourceMappingURL=a.js.map\n`,
      deprecated: `/**\n * @deprecated Use another.\n */\n${tally('a')}`,
      generated: `// @generated\n${tally('a')}`,
      short:
        'export function f(a, b) {\n  return a.filter((x) => x.open && x.size > b).map((x) => x.name.trim()).sort().join(", ");\n}',
    }),
  )('drops repeated %s', (_, text) => {
    expect(search({ 'a.ts': text, 'b.ts': text })).toEqual([]);
  });

  it('follows the settings, and names each file that it cannot search', () => {
    expect(search({ 'a.ts': tally('a'), 'b.ts': tally('b') }, { minLines: 15 })).toEqual([]);
    expect(
      search({
        'big.ts': 'f();\n'.repeat(250_000),
        'deep.ts': '[\n'.repeat(7000) + ']\n'.repeat(7000),
        'wide.ts': 'f\0(\0)\0',
      }),
    ).toEqual([
      'big.ts: Not searched for duplicates: it is larger than 1 MB.',
      'deep.ts: Not searched for duplicates: it nests more than 1000 levels deep.',
      'wide.ts: Not searched for duplicates: it is not UTF-8 text.',
    ]);
  });
});

describe('instructions', () => {
  const layers =
    "layers: ['base', 'service', 'ui'].map((name) => ({ name, paths: `src/${name}` })), domains: 'src/ui/*'";

  async function clonesIn(files: Record<string, string>, settings = '') {
    const sources = Object.keys(files).filter((file) => !/\.test\.|json$/.test(file));
    const repo = makeRepo({
      'package.json': app(),
      'layers.config.ts': `export default { ${layers}, ${settings} };`,
      'src/index.ts': sources.map((file, n) => `import * as m${n} from '../${file}';\nconsole.log(m${n});\n`).join(''),
      ...files,
    });
    return (await repo.scan()).findings.filter(({ rule }: any) => rule.startsWith('duplicates/'));
  }

  it('keeps the copy that the others may import, and leaves tests out', async () => {
    const files = {
      'src/ui/a.ts': tally('a'),
      'src/service/z.ts': tally('z'),
      'src/x.test.ts': tally('x'),
      'src/y.test.ts': tally('y'),
    };
    expect(await clonesIn(files)).toMatchObject([
      {
        rule: 'duplicates/clone',
        file: 'src/ui/a.ts',
        symbol: 'a',
        lines: 14,
        related: [{ file: 'src/service/z.ts', line: 1, endLine: 14 }],
        fix: 'Keep z (src/service/z.ts:1). Delete a (src/ui/a.ts:1), and import z from src/service/z.ts instead.',
        remedy: { kind: 'merge-copies', keep: { file: 'src/service/z.ts', symbol: 'z' } },
      },
    ]);
    expect((await clonesIn(files, "duplicates: { tests: true, ignore: 'src/ui' }"))[0].related).toHaveLength(2);
  });

  it('keeps the copy that makes no cycle', async () => {
    const a = `import { name } from './b';\n${tally('a')}console.log(name);\n`;
    const b = `export const name = 'b';\n${tally('b').replace('export ', '')}console.log(b);\n`;
    expect(await clonesIn({ 'src/base/a.ts': a, 'src/base/b.ts': b })).toMatchObject([
      { file: 'src/base/a.ts', fix: expect.stringMatching(/^Keep b \(src\/base\/b\.ts:2\) and export it\./) },
    ]);
  });

  it('passes over compiled JavaScript, and knows that two files require the same module', async () => {
    const common = (name: string) =>
      `const { ceil } = require('./round.cjs');\n${tally(name).replace('export ', '').replace('Math.', '')}exports.${name} = ${name};\n`;
    const files = {
      'src/a.cjs': common('a'),
      'src/b.cjs': common('b'),
      'src/round.cjs': 'exports.ceil = Math.ceil;\n',
      'src/c.ts': tally('c'),
      'src/c.js': tally('c'),
    };
    const clones = (await clonesIn(files)).filter(({ rule }: any) => rule === 'duplicates/clone');
    expect(clones).toMatchObject([{ file: 'src/b.cjs', fix: expect.not.stringContaining('its own') }]);
  });

  it('keeps server code out of the browser, and does not tie packages together for a near copy', async () => {
    const other = (name: string, limit: string) =>
      tally(name)
        .replace(/\.(bot|seconds|at|slice|ceil|splice|get)\b/g, '.x$1')
        .replaceAll('31', limit);
    const files = {
      'lib/server/a.ts': tally('a'),
      'lib/web/b.ts': tally('b'),
      'apps/c/package.json': '{"name": "c"}',
      'apps/c/index.ts': other('c', '5'),
      'apps/d/package.json': '{"name": "d"}',
      'apps/d/index.ts': other('d', '6'),
    };
    expect(await clonesIn(files)).toMatchObject([
      { file: 'lib/server/a.ts', remedy: { keep: { file: 'lib/web/b.ts' } } },
    ]);
  });

  it('names a shared folder for copies in two domains, and names that differ in meaning', async () => {
    const own = (name: string, limit: number) => `const LIMIT = ${limit};\n${tally(name).replaceAll('31', 'LIMIT')}`;
    const [clone, ...more] = await clonesIn({ 'src/ui/cart/a.ts': own('a', 7), 'src/ui/user/b.ts': own('b', 30) });
    expect(more).toEqual([]);
    expect(clone.fix).toMatch(/in a new module in src\/ui\/, .* Each file has its own LIMIT/);
    expect(clone.remedy).toBeUndefined();
  });
});
