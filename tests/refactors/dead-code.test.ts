import { beforeAll, expect, test } from 'vitest';
import { app, makeRepo } from '../support/repo.ts';
import { lines, planned } from './support.ts';

const live = (name: string) => `export const ${name} = 1;`;

const files = {
  'cascade.ts': lines(
    "import { RATE } from './rates.ts';",
    "import { join } from 'node:path';",
    '',
    'function round(value: number) {',
    '  return Math.floor(value);',
    '}',
    '',
    'function idle() {}',
    '',
    '/** Quotes in the old currency. */',
    'export function quote(net: string): string;',
    'export function quote(net: any) {',
    '  return join(String(round(net * RATE)));',
    '}',
    '',
    '// Stays.',
    'export const cascade = (round: number) => round;',
  ),
  'rates.ts': lines(live('RATE')),
  'marked.ts': `\uFEFF${lines("export const marked = 'é🍮';", '', 'export function spare() {}').replaceAll('\n', '\r\n')}`,
  'latin.ts': Buffer.from(lines("export const latin = 'é';", 'export function spare() {}'), 'latin1'),
  'barrel.ts': lines("export * from './emptied.ts';", "export { barrel, type Gone } from './behind.ts';"),
  'emptied.ts': lines('// A header.', '', live('nobody')),
  'behind.ts': lines(live('barrel'), 'export type Gone = 1;'),
  'needless.ts': lines('export async function helper() {}', 'export const needless = () => helper();'),
  'twice.ts': lines('export function twice() {}', '', 'export default twice;'),
  'effects.ts': lines(
    'const names: string[] = [];',
    'const add = (name: string) => names.push(name);',
    "export const id = add('start');",
    "export default add('stop');",
    'export const effects = names;',
  ),
  'doubt.ts': lines("import { make } from 'kit';", 'export const made = make();', live('doubt')),
  'loader.ts': lines("import { noisy } from './noisy.ts';", 'export const unused = () => noisy;', live('loader')),
  'noisy.ts': lines("console.log('loaded');", '', live('noisy')),
  'second.ts': lines("import { early } from './early.ts';", 'export const unused = () => early;', live('second')),
  'early.ts': lines("console.log('early');", live('early')),
  'label.tsx': lines(
    "import React from 'react';",
    'export const Old = React.memo(() => null);',
    "Old.displayName = 'Old';",
    'export const label = () => <b />;',
  ),
  'linked.ts': lines('export function old() {}', '/** Unlike {@link old}. */', 'export function linked() {}'),
  'kept.ts': lines(
    'export const helper = () => 1;',
    '// entropy-ignore dead/export: the next release needs it',
    'export const planned = () => helper();',
    'export const spare = 1;',
    live('kept'),
  ),
  'user.ts': lines("import { target } from './target.ts';", 'function idle() {', '  return target;', '}', live('user')),
  'Card.tsx': lines(
    "import styles from './Card.module.css';",
    "import './Card.scss';",
    'export const Card = () => styles;',
  ),
  'Card.module.css': '.card {}',
  'Card.scss': '.card {}',
  'Tile.tsx': lines("import './Tile.css';", live('Tile')),
  'Tile.css': '.tile {}',
  'all.css': "@import './Tile.css';",
  'leak.ts': lines(`export const token = '${['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_')}';`),
  'stale.ts': lines('export function oldWay() {}', '', '// Faster than oldWay.', live('stale')),
  'ui/Alert.tsx': lines('export const Alert = () => null;', 'export const AlertTitle = () => null;'),
  'target.ts': lines(live('target')),
};

const entries = [
  'early',
  'cascade',
  'marked',
  'latin',
  'barrel',
  'needless',
  'twice',
  'effects',
  'doubt',
  'loader',
  'second',
  'label',
  'linked',
  'kept',
  'user',
  'stale',
];

let plan: Awaited<ReturnType<typeof planned>>;

beforeAll(async () => {
  const imports = entries.map((name) => `import { ${name} } from './${name}.ts${name === 'label' ? 'x' : ''}';`);
  plan = await planned(
    makeRepo({
      'package.json': app({ dependencies: { kit: '1', react: '1' } }),
      'src/index.ts': lines(
        ...imports,
        "import { Alert } from './ui/Alert.tsx';",
        'Alert();',
        `console.log(${entries.join(', ')});`,
      ),
      ...Object.fromEntries(Object.entries(files).map(([file, text]) => [`src/${file}`, text])),
    }),
  );
});

const text = (file: string) => plan.text(`src/${file}`);

test('a declaration goes with its comment, overloads, helpers, imports and files, and nothing else does', () => {
  expect(text('cascade.ts')).toBe(
    lines('function idle() {}', '', '// Stays.', 'export const cascade = (round: number) => round;'),
  );
  expect(text('rates.ts')).toBeNull();
  expect(text('user.ts')).toBe(lines(live('user')));
  expect(text('target.ts')).toBeNull();
  expect(text('label.tsx')).toBe(lines("import React from 'react';", 'export const label = () => <b />;'));
});

test('barrels lose what is gone', () => {
  expect(text('barrel.ts')).toBe(lines("export { barrel } from './behind.ts';"));
  expect(text('emptied.ts')).toBeNull();
  expect(text('behind.ts')).toBe(lines(live('barrel')));
});

test('live code loses only a needless export', () => {
  expect(text('needless.ts')).toBe(files['needless.ts'].replace('export async', 'async'));
  expect(text('twice.ts')).toBe(lines('export function twice() {}'));
});

test('the byte-order mark and line ends stay, and other encodings are not touched', () => {
  expect(text('marked.ts')).toBe("\uFEFFexport const marked = 'é🍮';\r\n");
  expect(text('latin.ts')).toBeUndefined();
});

test('a plain effect stays as a statement, and a doubtful one is left to a person', () => {
  expect(text('effects.ts')).toBe(files['effects.ts'].replace('export const id = ', '').replace('export default ', ''));
  expect(text('doubt.ts')).toBeUndefined();
  expect(plan.refusal('src/doubt.ts')).toMatch(/made .* may have an effect/);
});

test('an import stays, bare, only where nothing else loads the module first', () => {
  expect(text('loader.ts')).toBe(lines("import './noisy.ts';", live('loader')));
  expect(text('noisy.ts')).toBe(lines("console.log('loaded');", '', 'export {};'));
  expect(text('second.ts')).toBe(lines(live('second')));
});

test('what a reviewer would stop at is pointed out', () => {
  expect(plan.caveats).toEqual([
    expect.stringContaining('src/loader.ts keeps a bare import'),
    expect.stringContaining('src/stale.ts still mentions oldWay'),
    expect.stringContaining('AlertTitle in src/ui/Alert.tsx is a part of Alert'),
  ]);
});

test('what a comment links to, or suppressed code uses, stays', () => {
  expect(plan.refusal('src/linked.ts')).toMatch(/still mentions old/);
  expect(text('kept.ts')).toBe(files['kept.ts'].replace('export const spare = 1;\n', ''));
});

test("a deleted file's own stylesheets go with it, unless something else names them", () => {
  expect(['Card.tsx', 'Card.module.css', 'Card.scss', 'Tile.tsx', 'Tile.css'].map(text)).toEqual([
    null,
    null,
    null,
    null,
    undefined,
  ]);
});

test('a file that holds a secret gets into no diff', () => {
  expect(plan.refusal('src/leak.ts')).toMatch(/holds a secret/);
});
