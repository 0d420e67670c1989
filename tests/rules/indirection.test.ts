import { checkTables, having } from './tables.ts';

const load = 'export function load(id: number) { return { id }; }\n';
const wrap = (code: string, use = 'get(1);') => ({
  'load.ts': load,
  'get.ts': `import { load } from './load';\n${code}`,
  'use.ts': `import { get } from './get';\n${use}`,
});
const get = 'export function get(id: number) { return load(id); }';
const parse =
  'export function parse(text: string, base = 10) { return Number(text) * base; }\nconst read = (text: string) => parse(text);\n';

const store = 'export interface Store { save(id: number): void }\n';
const disk =
  "import type { Store } from './store';\nexport class Disk implements Store { save(id: number) { log(id); } }\nnew Disk();\n";
const lone = (more = {}) => ({ 'store.ts': store, 'disk.ts': disk, ...more });

const cart = 'export class Cart { constructor(public owner: string) {} }\n';
const maths = 'export class Maths { static twice(n: number) { return n * 2; } }\n';

const barrels = (count: number, use = "import { circle } from './b0';\ncircle();") => ({
  ...Object.fromEntries(Array.from({ length: count }, (_, at) => [`b${at}.ts`, `export * from './b${at + 1}';`])),
  [`b${count}.ts`]: 'export function circle() {}',
  'use.ts': use,
});

checkTables(
  {
    'design/pass-through': {
      valid: {
        'an added argument': wrap('export function get(id: number) { return load(id, true); }'),
        'swapped arguments': 'function a(x, y) { return x - y; }\nfunction b(x, y) { return a(y, x); }\nb(1, 2);',
        'a result that is dropped': wrap('export function get(id: number) { load(id); }'),
        'a default': wrap('export function get(id = 1) { return load(id); }'),
        'a type guard': wrap('export function get(id: unknown): id is number { return load(id); }'),
        overloads: wrap(`export function get(id: 1): One;\nexport function get(id: 2): Two;\n${get}`),
        'a decorated method': `${load}class A { @Get() get(id) { return load(id); } }\nnew A();`,
        'a bound receiver': 'const cache = new Map();\nconst has = (key) => cache.has(key);\nhas(1);',
        'a callback with fewer arguments': `${parse}['1'].map(read);`,
        'a member of an interface': wrap(get, 'use({ get });'),
        'one whose module is mocked': { ...wrap(get), 'a.test.ts': "vi.mock('./get');" },
        'a seam that only tests use': {
          'load.ts': load,
          'get.ts': `import { load } from './load';\n${get}`,
          'a.test.ts': "import { get } from './get';\nget(1);",
        },
        'a private parameter':
          'function walk(n, depth = 0) { return n + depth; }\nfunction start(n) { return walk(n); }\nstart(1);',
        'a narrowed generic':
          'function first<T>(all: T[]) { return all[0]; }\nfunction name(all: string[]) { return first(all); }\nname([]);',
        'a promise made of a plain result': wrap('export async function get(id: number) { return load(id); }'),
        "a package's function":
          "import { join } from 'node:path';\nconst under = (a, b) => join(a, b);\nunder('a', 'b');",
        'a target that can be replaced': 'let send = make();\nfunction post(x) { return send(x); }\npost(1);',
        'a deprecated alias': wrap(`/** @deprecated */\n${get}`),
        'a published function': wrap(`/** @public */\n${get}`),
        "a framework's entry point": { 'load.ts': load, 'route.entry.ts': `import { load } from './load';\n${get}` },
        'a layer boundary': {
          'repo/load.ts': load,
          'service/get.ts': `import { load } from '../repo/load';\n${get}\nget(1);`,
        },
        'generated code': `// @generated\n${load}${get}\nget(1);`,
      },
      invalid: {
        'a forwarder': [
          wrap(get),
          {
            symbol: 'get',
            message: having('get only forwards to load in src/'),
            fix: having('/use.ts, then delete get.'),
            remedy: { kind: 'inline-function', target: 'load' },
          },
        ],
        'an arrow with rest arguments': [wrap('export const get = (...all) => load(...all);'), 'get'],
        'an awaited call': [
          'async function a(x) { log(x, 1); }\nasync function b(x) { return await a(x); }\nb(1);',
          'b',
        ],
        "a namespace's member": [
          { 'load.ts': load, 'get.ts': "import * as all from './load';\nconst get = (id) => all.load(id);\nget(1);" },
          'get',
        ],
        'fewer arguments, when only called': [`${parse}read('1');`, 'read'],
        CommonJS: [
          {
            'load.cjs': 'function load(id) { return { id }; }\nmodule.exports = { load };',
            'get.cjs':
              "const { load } = require('./load.cjs');\nfunction get(id) { return load(id); }\nexports.get = get;",
            'use.cjs': "const all = require('./get.cjs');\nall.get(1);",
          },
          'get',
        ],
      },
    },
    'design/lone-implementation': {
      valid: {
        'two implementers': lone({ 'cloud.ts': disk.replaceAll('Disk', 'Cloud') }),
        'a test double': lone({ 'disk.test.ts': "import type { Store } from './store';\nconst fake = mock<Store>();" }),
        'an object of that type': lone({
          'none.ts': "import type { Store } from './store';\nexport const none: Store = { save: log };",
        }),
        'an object that fits': {
          'a.ts': 'export interface Bell { ring(): void }\nclass Door implements Bell { ring() {} }\nnew Door();',
          'b.ts': 'use({ ring() {} });',
        },
        'a data shape':
          'interface User { id: number; name: string; greet(): void }\nclass Person implements User {}\nnew Person();',
        'a port across layers': { 'repo/store.ts': store, 'service/disk.ts': disk.replace('./store', '../repo/store') },
        'a port by its folder': { 'ports/store.ts': store, 'db/disk.ts': disk.replace('./store', '../ports/store') },
        'an interface that another extends':
          'interface A { a(): void }\ninterface B extends A {}\nconst b: B = make();',
      },
      invalid: {
        'an interface, through a barrel': [
          {
            'clock.ts': 'export interface Clock { now(): number }',
            'all.ts': "export type { Clock as Timer } from './clock';",
            'real.ts':
              "import type { Timer } from './all';\nclass Real implements Timer { now() { return 1; } }\nnew Real();",
          },
          { symbol: 'Clock', message: having('Real in src/') },
        ],
        'one that repeats its class from another folder': [
          {
            'types/mail.ts': 'export interface IMail { post(): void }',
            'mail.ts':
              "import type { IMail } from './types/mail';\nclass Mail implements IMail { post() {} }\nnew Mail();",
          },
          'IMail',
        ],
        'an abstract class': [
          'abstract class Job { abstract run(): void }\nclass Mail extends Job { run() {} }\nnew Mail();',
          { symbol: 'Job', fix: 'Move its members into Mail, use Mail wherever Job is named, and delete Job.' },
        ],
      },
    },
    'design/trivial-factory': {
      valid: {
        'a choice': `${cart}function make(o) { return o ? new Cart(o) : null; }\nmake(1);`,
        'captured state': `${cart}const owner = read();\nconst make = () => new Cart(owner);\nmake();`,
        injection: `${cart}const make = (o) => new Cart(o);\nprovide({ useFactory: make });`,
        'a built-in class': 'const make = (o) => new Map(o);\nmake([]);',
        'a named constructor': 'class Id { static of(x) { return new Id(x); } }\nId.of(1);',
        'a registry of two': `${cart}const registry = { a: Cart, b: Map };\nregistry[read()];`,
        'a registry that is filled elsewhere': {
          'a.ts': `${cart}export const registry = { a: Cart };`,
          'b.ts': "import { registry } from './a';\nregistry[read()] = Map;",
        },
      },
      invalid: {
        'a function': [
          `${cart}function make(o) { return new Cart(o); }\nmake(1);`,
          { fix: 'Use new Cart(…) in place of make, then delete make.' },
        ],
        'a class': [`${cart}class Maker { make(o) { return new Cart(o); } }\nnew Maker().make(1);`, 'Maker'],
        'a switch with one case': [
          `${cart}function pick(k) { switch (k) { case 'a': return new Cart(k); default: throw k; } }\npick(1);`,
          'pick',
        ],
        'a registry of one': [`${cart}const registry = new Map([['a', Cart]]);\nregistry.get(read());`, 'registry'],
        'a strategy of one': [
          'function flat() {}\nconst STRATEGIES: Table = { flat };\nSTRATEGIES[read()]();',
          'STRATEGIES',
        ],
      },
    },
    'design/static-class': {
      valid: {
        'an instance member': 'class A { static a() {} b() {} }\nA.a();',
        'a subclass': 'class A extends Base { static a() {} }\nA.a();',
        'a base class': {
          'a.ts': maths,
          'b.ts': "import { Maths } from './a';\nclass B extends Maths { b() {} }\nnew B();",
        },
        'a decorator': '@Module() class A { static a() {} }\nA.a();',
        instanceof: `${maths}log(x instanceof Maths);`,
        'public state': 'class A { static dir; static init() { A.dir = read(); } }\nA.init();',
        'a singleton': 'class A { private constructor() {} static one = new A(); }\nA.one;',
        'an injection token': `${maths}provide(Maths);`,
      },
      invalid: {
        'a namespace': [
          { 'a.ts': maths, 'b.ts': "import { Maths } from './a';\nMaths.twice(1);" },
          { fix: having('Make twice top-level exports') },
        ],
        'one with a private constructor': ['class A { private constructor() {} static a = 1; }\nlog(A.a);', 'A'],
      },
    },
    'design/reexport-chain': {
      valid: {
        'two hops': barrels(2),
        'a chain that nothing travels': barrels(3, "import { circle } from './b3';\ncircle();"),
        "a package's entry": {
          ...barrels(2, "import { circle } from './top.entry';\ncircle();"),
          'top.entry.ts': "export * from './b0';",
        },
      },
      invalid: {
        'three hops': [
          barrels(3),
          {
            file: having('b0.ts'),
            remedy: { specifier: './b1', names: [{ as: 'circle', name: 'circle', origin: having('b3.ts') }] },
          },
        ],
        'a name that changes on the way': [
          {
            ...barrels(3, "import { round } from './b0';\nround();"),
            'b0.ts': "export { circle as round } from './b1';",
          },
          { remedy: { names: [{ as: 'round', name: 'circle' }] } },
        ],
      },
    },
  },
  {
    settings: {
      entries: ['**/*.entry.ts'],
      layers: [
        { name: 'repo', paths: ['src/*/repo/**'] },
        { name: 'service', paths: ['src/*/service/**'] },
      ],
    },
  },
);
