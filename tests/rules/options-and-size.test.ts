import { linesOf } from '../support/repo.ts';
import { checkTables, having } from './tables.ts';

const send = 'export function send(to: string, urgent = false) { log(to, urgent); }\n';
const open = 'function open(file, { create = false, mode }: { create?: boolean; mode?: number } = {}) {}\n';
const from = (use: string, file = 'use.ts') => ({ 'send.ts': `${send}send(a);`, [file]: use });
const scoring = (score: number) => ({ message: having(`complexity of ${score};`) });

checkTables(
  {
    'design/unused-option': {
      valid: {
        'an option that one call supplies': `${send}send(a);\nsend(b, true);`,
        'one that a test supplies': from("import { send } from './send';\nsend(a, true);", 'send.test.ts'),
        'one supplied through a namespace': from("import * as mail from './send';\nmail.send(a, true);"),
        'a function passed as a value': `${send}send(a);\nall.forEach(send);`,
        'a module passed on whole': from("import * as mail from './send';\nuse(mail);"),
        'a lazy import': from("const { send } = await import('./send');\nsend(a, true);"),
        'a use in a template': from(
          '<script setup>import { send } from "./send";</script><template><a @click="send(a, true)" /></template>',
          'a.vue',
        ),
        'spread arguments': `${send}send(a);\nsend(...b);`,
        'options that are out of sight': `${open}open(a, { mode });\nopen(b, given);\nopen(c, { ...given });`,
        'one literal at two calls': `${send}send(a, true);\nsend(b, true);`,
        'one literal in tests alone': from(
          "import { send } from './send';\nsend(a, true);\nsend(b, true);\nsend(c, true);",
          'send.test.ts',
        ),
        'different literals': `${send}send(a, true);\nsend(b, true);\nsend(c, false);`,
        'an override': 'class A extends B { override run(fast = false) {} }\nnew A().run();',
        'a constructor that is inherited':
          'class A { constructor(x = 1) {} }\nclass B extends A {}\nnew A();\nnew B(2);',
        'a private method that is bound':
          'class A { private a(x?: number) {} b() { this.a(); on(this.a.bind(this)); } }\nnew A();',
      },
      invalid: {
        'a parameter': [`${send}send(a);\nsend(b);`, { message: 'No caller of send supplies urgent (2 calls).' }],
        'a property': [`${open}open(a, { mode });`, { message: having('supplies create (') }],
        'a property of its own interface': [
          'interface Options { mode: number; create?: boolean }\nfunction open(options: Options) {}\nopen({ mode });',
          { message: having('supplies create (') },
        ],
        'one literal at three calls': [
          `${send}send(a, true);\nsend(b, true);\nsend(c, true);`,
          { message: 'All 3 calls of send pass true as urgent.' },
        ],
        'a prop': [
          {
            'a.tsx':
              'function Tag({ text, tone = "grey" }) { return tone === "red" ? <b>{text}</b> : text; }\nshow(<Tag text={a} />, <Tag text={b} />);',
          },
          'Tag',
        ],
        'a constructor': ['class Pool { constructor(private lazy?: boolean) {} }\nnew Pool();', 'Pool'],
        'a private method': ['class A { #a(loud?: boolean) {} b() { this.#a(); } }\nnew A();', 'A.#a'],
      },
    },
    'design/complexity': {
      valid: {
        'the limit itself': `function f() { ${'if (a) b();'.repeat(6)} }`,
        'a long switch': `function f() { switch (a) { ${linesOf(20, (at) => `case ${at}: return b;`)} } }`,
        defaults: `function f() { ${'use(a ?? b, c || d);'.repeat(9)} }`,
        'inner functions': `function f() { ${'on(() => { if (a) b(); });'.repeat(9)} }`,
        'a test': { 'a.test.ts': `function f() { ${'if (a) b();'.repeat(9)} }` },
      },
      invalid: {
        'nesting: 1 + 2 + 3 + 4': [
          'class A { f() {\nif (a) b();\nfor (const x of y) {\nwhile (a) { if (b) { c ? d : e; } }\n}\n} }',
          { symbol: 'A.f', ...scoring(11), fix: having('lines 3-5'), scale: 11 / 6 },
        ],
        'a chain of else, one each': [`function f() { ${'if (a) b(); else '.repeat(6)} c(); }`, scoring(7)],
        'runs of operators': [
          'function f() { if (a && b && c || d) e(); try {} catch { if (!(a || b)) c(); } }',
          scoring(7),
        ],
      },
    },
    'design/file-size': {
      valid: {
        data: `export const rows = [\n${linesOf(50, (at) => `{ id: ${at} },`)}\n];`,
        types: linesOf(50, (at) => `export type T${at} = string;`),
        comments: `function f() {\n${linesOf(50, () => '  // A note.\n')}\n}`,
        'a test': { 'a.test.ts': linesOf(50, () => 'run();') },
      },
      invalid: {
        code: [
          `function big() {\n${linesOf(40, () => 'run();')}\n}`,
          { message: 'The file has 42 lines of code; the limit is 30.', fix: having('big (42)') },
        ],
      },
    },
  },
  { settings: { rules: { 'design/unused-option': 'info' }, limits: { complexity: 6, fileLines: 30 } } },
);
