// Edits that would pass a type check and still change what the program does. Each folder is a program of its own.
import { beforeAll, expect, test } from 'vitest';
import { app, makeRepo } from '../support/repo.ts';
import { lines, planned } from './support.ts';

const uses = (...names: string[]) =>
  lines(...names.map((name) => `import { ${name} } from './${name}.js';`), `console.log(${names.join(', ')});`);

const chain = (last: string) => ({
  'main.js': uses('a'),
  'a.js': "export { a } from './b.js';",
  'b.js': "export { a } from './c.js';",
  'c.js': last,
});

const wrapping = (header: string, callee: string, target: string) => ({
  'main.js': lines("import { put } from './put.js';", "import { save } from './save.js';", 'put(1); save(1, 2);'),
  'put.js': lines(header, `export function put(a, b) { return ${callee}(a, b); }`),
  'save.js': `export function save(a, b) { return ${target}; }`,
});

/** Long enough to be a clone, and unlike any made with another operator. */
const copy = (operator: string) =>
  lines(
    'const work = (n) => {',
    ...[1, 2, 3, 4, 5, 6].map((step) => `  n = ${`Math.abs(n ${operator} `.repeat(step)}n${')'.repeat(step)};`),
    '  return n;',
    '};',
  );

const save = "import { save } from './save.js';";

const programs: Record<string, [RegExp, Record<string, string>]> = {
  callback: [
    /may have an effect/,
    { 'main.js': uses('a'), 'a.js': 'export const a = (n) => console.log(n);\nexport const all = Array.from([1], a);' },
  ],
  hoisted: [
    /may have an effect/,
    { 'main.js': uses('a'), 'a.js': 'export const a = 1;\nexport const n = Number();\nfunction Number() { start(); }' },
  ],
  environment: [
    /port\.js would load/,
    {
      'main.js': uses('a', 'setup', 'port'),
      'a.js': lines("import { port } from './port.js';", 'export const a = 1;', 'export const old = () => port;'),
      'setup.js': lines("process.env.PORT = '80';", 'export const setup = 1;'),
      'port.js': 'export const port = process.env.PORT;',
    },
  ],
  awaited: [
    /setup\.js would load/,
    {
      'main.js': uses('setup', 'a'),
      'a.js': lines("import { setup } from './setup.js';", 'export const a = start();', 'export const old = setup;'),
      'setup.js': 'export const setup = await connect();',
    },
  ],
  attribute: [
    /may mean something else/,
    { ...chain("export { default as a } from './d.json' with { type: 'json' };"), 'd.json': '{}' },
  ],
  client: [/boundary/, { ...chain("'use client';\nexport { a } from './d.js';"), 'd.js': 'export const a = 1;' }],
  snapshot: [
    /reassigned/,
    {
      ...chain("export { default as a } from './d.js';"),
      'd.js': lines("import { count } from './e.js';", 'export default count;'),
      'e.js': lines('export let count = 0;', 'setTimeout(() => count++);'),
    },
  ],
  action: [/use server/, wrapping(`'use server';\n${save}`, 'save', 'a + b')],
  counting: [/passes less/, wrapping(save, 'save', 'arguments.length')],
  receiver: [/namespace/, wrapping("import * as store from './save.js';", 'store.save', 'typeof this')],
  listeners: [
    /tell it from its copy/,
    {
      'main.js': lines("import './a.js';", "import './b.js';"),
      'a.js': `${copy('+')}addEventListener('x', work);`,
      'b.js': `${copy('+')}addEventListener('x', work);`,
    },
  ],
  listed: [
    /cannot gain an export/,
    {
      'main.js': lines("import * as a from './a.js';", "import * as b from './b.js';", 'console.log(a, b);'),
      'a.js': `${copy('*')}export const a = work(1);`,
      'b.js': `${copy('*')}export const b = work(2);`,
    },
  ],
  compiled: [
    /same place/,
    {
      'main.js': `${copy('-')}export const a = work(1);`,
      'typed/main.ts': lines("import { work } from '../work.ts';", 'work(1);'),
      'work.ts': `export ${copy('-')}`,
    },
  ],
  collected: [
    /taken for an entry point/,
    {
      'main.js': 'await import(`./commands/${process.argv[2]}.js`);',
      'commands/a.js': `${copy('/')}export const run = work(1);`,
      'commands/b.js': `${copy('/')}export const run = work(2);`,
    },
  ],
  getter: [
    /runs a getter/,
    {
      'main.js': uses('a', 'lazy'),
      'a.js': lines("import { lazy } from './lazy.js';", 'export const a = 1;', 'export const old = lazy.db;'),
      'lazy.js': 'export const lazy = { get db() { return connect(); } };',
    },
  ],
  cycle: [
    /cycle/,
    {
      'main.js': lines("import { work } from './a.js';", 'work(1);'),
      'a.js': `import { b } from './b.js';\nexport ${copy('%')}export const a = () => b;`,
      'b.js': `import { a } from './a.js';\n${copy('%')}export const b = [work(2), () => a];`,
    },
  ],
};

let plan: Awaited<ReturnType<typeof planned>>;

const filesOf = (name: string) => Object.keys(programs[name][1]).map((file) => `src/${name}/${file}`);

beforeAll(async () => {
  const files = Object.entries(programs).flatMap(([name, [, texts]]) =>
    Object.entries(texts).map(([file, text]) => [`src/${name}/${file}`, text]),
  );
  const settings = "export default { entries: ['src/**/main.*'] };";
  plan = await planned(makeRepo({ 'package.json': app(), 'layers.config.ts': settings, ...Object.fromEntries(files) }));
});

test.each(Object.keys(programs))('%s is left alone', (name) => {
  expect(filesOf(name).filter((file) => plan.text(file) !== undefined)).toEqual([]);
  expect(filesOf(name).map(plan.refusal).join()).toMatch(programs[name][0]);
});
