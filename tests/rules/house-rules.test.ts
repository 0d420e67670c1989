import { beforeAll, describe, expect, it } from 'vitest';
import { parseTyped } from '../../src/config/problems.ts';
import { settingsSchema } from '../../src/config/schema.ts';
import { checkExamples } from '../../src/scanners/examples.ts';
import { loadSettings } from '../../src/workspace/settings.ts';
import { workingTree } from '../../src/workspace/tree.ts';
import { app, found, makeRepo } from '../support/repo.ts';
import { token } from './made-up.ts';

const words = { message: 'Found $MATCH.', fix: 'Change it.' };

const SETTINGS = `import { defineRule } from 'entropy-gc';
const words = ${JSON.stringify(words)};
export default {
  rules: { 'duplicates/*': 'off', 'custom/short': 'info' },
  layers: [{ name: 'core', paths: 'src/core' }, { name: 'ui', paths: 'src/ui' }],
  custom: [
    { id: 'clock', pattern: 'Date.now()', except: 'src/clock.ts', ...words },
    { id: 'log', pattern: 'console.$HOW($$$ARGS)', where: { HOW: /^(log|info)$/ }, layers: 'core', rewrite: 'logger.$HOW($$$ARGS)',
      message: '$HOW prints $ARGS.', fix: 'Call logger.$HOW.' },
    { id: 'mode', pattern: "setMode('fast')", roles: 'source', ...words },
    { id: 'enum', pattern: { kind: 'enum_declaration' }, ...words },
    { id: 'lodash', import: ['lodash', 'node:vm'], ...words },
    { id: 'sync', import: 'fs', names: 'readFileSync', ...words },
    { id: 'legacy', import: 'src/legacy', ...words },
    { id: 'names', fileName: 'kebab-case', paths: 'src/ui', ...words },
    { id: 'short', maxLines: 3, paths: 'src/ui', message: '$MATCH has $LINES lines.', fix: 'Split it.' },
    defineRule({ id: 'few', message: '$NAME takes too much.', fix: 'Take an object.', visit: (context) => ({
      FunctionDeclaration(node) {
        if (node.params.length > 2) context.report({ at: node, values: { NAME: node.id.name } });
      },
    }) }),
  ],
};`;

describe('house rules', () => {
  let repo, report;
  const of = (id: string) => report.findings.filter(({ rule }) => rule === `custom/${id}`);
  const messages = (id: string) => of(id).map(({ message }) => message);

  beforeAll(async () => {
    repo = makeRepo({
      'package.json': app(),
      'tsconfig.json': { compilerOptions: { paths: { '@/*': ['./src/*'] } } },
      'layers.config.ts': SETTINGS,
      'src/index.ts': "// Date.now()\nimport '@/legacy/a';\nimport './legacy/b.js';\nsetMode(\"fast\");\nenum A {}\n",
      'src/clock.ts': 'export const now = () => Date.now();',
      'src/legacy/a.ts': "import './b';",
      'src/legacy/b.ts': '',
      'src/core/a.ts': `\uFEFFconsole.log('é😀', 2);\r\nconsole.error(3);\r\nconsole.info('${token}');\r\nfunction f(a, b, c) {}`,
      'src/core/b.cjs':
        "require('lodash/get');\nimport('vm');\nrequire('lodash-es');\nconst { readFileSync } = require('node:fs');\nrequire('fs').stat;",
      'src/core/a.test.ts': "setMode('fast');\nDate.now();",
      'src/ui/BigForm.vue': '<template>\n  Date.now()\n</template>\n<script>console.log(Date.now())</script>\n',
      'src/ui/[id].tsx': '',
      'src/ui/small-form.test.ts': '',
    });
    report = await repo.scan();
  });

  it('match code, not comments or markup, within their scope', () => {
    expect(report.complete).toBe(true);
    expect(of('clock').map(({ file, line }) => `${file}:${line}`)).toEqual([
      'src/core/a.test.ts:2',
      'src/ui/BigForm.vue:4',
    ]);
    expect(found(report, 'custom/mode')).toEqual(['src/index.ts']);
    expect(of('enum')).toMatchObject([{ message: 'Found enum A {}.', severity: 'error' }]);
  });

  it('quote and rewrite what matched, but never a secret', () => {
    const [plain, secret, ...others] = of('log');
    expect(plain).toMatchObject({ message: "log prints 'é😀', 2.", fix: 'Call logger.log.' });
    expect(plain.edits).toEqual([{ start: 1, end: 22, text: "logger.log('é😀', 2)" }]);
    expect([secret.message, secret.edits, others]).toEqual(["info prints '[secret]'.", undefined, []]);
    expect(JSON.stringify(report)).not.toContain(token);
  });

  it('ban packages, names and files, however they are imported', () => {
    expect(messages('lodash')).toEqual(['Found lodash/get.', 'Found vm.']);
    expect(of('sync')).toMatchObject([{ line: 4 }]);
    expect(messages('legacy')).toEqual(['Found @/legacy/a.', 'Found ./legacy/b.js.']);
  });

  it('check names and sizes, and run visitors', () => {
    expect(messages('names')).toEqual(['Found BigForm.vue.']);
    expect(of('short')).toMatchObject([{ message: 'BigForm.vue has 4 lines.', severity: 'info' }]);
    expect(messages('few')).toEqual(['f takes too much.']);
  });

  it('run in lint', async () => {
    const result = await repo.entropy(['lint', 'src/index.ts', 'src/core/a.ts', '--format', 'json']);
    expect(result.code).toBe(1);
    expect(found(result.json(), 'custom/')).toHaveLength(7);
  });
});

it('names a rule that throws, and calls the scan incomplete', async () => {
  const rule = `{ id: 'faulty', message: 'A', fix: 'B', visit: () => ({ Literal(node) { node.a.b; } }) }`;
  const repo = makeRepo({
    'package.json': app(),
    'src/index.ts': 'run(1);',
    'layers.config.ts': `export default { custom: [${rule}] };`,
  });
  const result = await repo.entropy(['scan', '--format', 'json']);
  expect(result.code).toBe(2);
  expect(result.json()).toMatchObject({ complete: false, score: null });
  expect(result.json().diagnostics).toContainEqual(
    expect.objectContaining({ message: expect.stringContaining('custom/faulty failed') }),
  );
});

it('checks examples, whatever the scope', async () => {
  const { dir } = makeRepo({
    'layers.config.ts': `const words = ${JSON.stringify(words)};
    export default { custom: [
      { id: 'right', pattern: 'a($X)', paths: 'lib', rewrite: 'b($X)', valid: 'b(1)', invalid: [{ code: 'a(1)', output: 'b(1)' }], ...words },
      { id: 'wrong', pattern: 'a()', rewrite: 'b()', valid: ['a()', 'a('], invalid: ['a(1)', { code: 'a()', output: 'c()' }], ...words },
      { id: 'names', fileName: /^use/, valid: 'src/useA.ts', invalid: 'src/a.ts', ...words },
      { id: 'visitor', visit: ({ report }) => ({ WhileStatement: (at) => report({ at }) }), invalid: 'while (a);', ...words },
    ] };`,
  });
  const repository = { root: dir, privateDir: `${dir}/.git/entropy` };
  const checks = await checkExamples(repository, await loadSettings(await workingTree(repository)));
  expect(checks.map(({ examples }) => examples)).toEqual([2, 4, 2, 1]);
  expect(checks.flatMap(({ rule, problems }) => problems.map((problem) => `${rule}: ${problem}`))).toEqual([
    'custom/wrong: Its valid example 1 is reported.',
    expect.stringContaining('custom/wrong: Its valid example 2 cannot be checked. It cannot be parsed'),
    'custom/wrong: Its invalid example 1 is not reported.',
    'custom/wrong: Its invalid example 2 is rewritten to "b()".',
  ]);
});

it.each([
  [{ pattern: 'a()', fix: undefined }, 'custom[0].fix: Required: what to do instead'],
  [{ pattern: 'a()', message: ' ' }, 'custom[0].message: Required'],
  [{}, 'Give exactly one of'],
  [{ pattern: 'a()', import: 'b' }, 'Give exactly one of'],
  [{ patern: 'a()' }, 'Did you mean "pattern"?'],
  [{ pattern: 'a(' }, '"a(" does not parse'],
  [{ pattern: 'a(); b()' }, 'ast-grep refuses it'],
  [{ pattern: { kind: 'nonsense' } }, 'ast-grep refuses it'],
  [{ pattern: 'a($X)', rewrite: 'b($Y)' }, 'custom[0].rewrite: The pattern has no $Y.'],
  [{ maxLines: 3, rewrite: 'a' }, 'It needs pattern or import.'],
  [{ fileName: '[' }, 'Invalid regular expression'],
  [{ pattern: 'a()', id: 'two words' }, 'Use letters, digits and dashes'],
  [{ pattern: 'a()', layers: 'servise' }, 'There is no layer "servise". Did you mean "service"?'],
])('refuses %j', (fields, complaint) => {
  const settings = { layers: [{ name: 'service', paths: 'src' }], custom: [{ id: 'a', ...words, ...fields }] };
  expect(() => parseTyped(settingsSchema, settings, 'layers.config.ts')).toThrow(complaint);
});

it('turns a rewrite into a fix, with the import that it needs', async () => {
  const rule = {
    id: 'clock',
    pattern: 'Date.now()',
    except: 'src/clock.ts',
    rewrite: 'now()',
    rewriteImports: { now: 'src/clock.ts' },
    ...words,
  };
  const shadowed = 'export function age() {\n  const now = Date.now();\n  return now - 5;\n}\n';
  const repo = makeRepo({
    'package.json': app(),
    'layers.config.ts': `export default { custom: [${JSON.stringify(rule)}] };`,
    'src/clock.ts': 'export const now = () => Date.now();\n',
    'src/age.ts': shadowed,
    'src/due.ts': "import { now } from './clock';\nexport const due = () => now() + Date.now();\n",
    'src/index.ts':
      "import { age } from './age';\nimport { due } from './due';\n\nconsole.log(age(), due(), Date.now());\n",
  });
  await repo.entropy(['fix', '--rule', 'custom/clock']);
  expect(repo.read('src/index.ts')).toContain("import { now } from './clock';\n");
  expect(repo.read('src/index.ts')).toContain('due(), now());');
  expect(repo.read('src/due.ts')).toBe("import { now } from './clock';\nexport const due = () => now() + now();\n");
  expect(repo.read('src/age.ts')).toBe(shadowed);
});
