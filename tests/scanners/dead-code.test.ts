import { chmodSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { app, found, makeRepo } from '../support/repo.ts';

const remedies = (report: any, rule: string) =>
  Object.fromEntries(
    report.findings
      .filter((finding: any) => finding.rule === rule)
      .map((finding: any) => [finding.symbol ?? finding.file, finding.remedy?.kind ?? 'none']),
  );

describe('by symbol', () => {
  test('tells dead declarations, needless exports, unused re-exports and test-only code apart in one scan', async () => {
    const report = await makeRepo({
      'package.json': app(),
      'src/index.ts': [
        "import { used, type Shown } from './barrel';",
        "import * as text from './text';",
        "import { ping } from './ping';",
        "import { pong } from './pong';",
        "const { wanted } = await import('./lazy');",
        'const shown: Shown = used();',
        'console.log(shown, text.trim, ping, pong, wanted);',
      ].join('\n'),
      'src/barrel.ts': "export { used, passedOn } from './things';\nexport * from './types';\nexport * from './idle';",
      'src/things.ts': [
        "import { rate } from './rates';",
        'export const inner = 1;',
        'export interface Options { deep: boolean }',
        'export const used = (options?: Options) => inner;',
        'export const passedOn = () => rate;',
        'export const checked = () => 2;',
        '/** @public */',
        'export const promised = 3;',
      ].join('\n'),
      'src/things.test.ts': "import { checked } from './things';\ntest('is two', () => expect(checked()).toBe(2));",
      'src/rates.ts': 'export const rate = 2;',
      'src/idle.ts': 'export const idle = 2;',
      'src/types.ts': 'export type Shown = number;\nexport type Hidden = string;',
      'src/text.ts': 'export const trim = 1;\nexport const pad = 2;',
      'src/lazy.ts': 'export const wanted = 1;\nexport const unwanted = 2;',
      'src/ping.ts':
        "import { back } from './pong';\nexport const ping = 1;\nexport const forth = (): number => back();",
      'src/pong.ts':
        "import { forth } from './ping';\nexport const pong = 1;\nexport const back = (): number => forth();",
    }).scan();

    expect(found(report, 'dead/file')).toEqual(['src/idle.ts', 'src/rates.ts']);
    expect(found(report, 'dead/test-only')).toEqual(['src/things.ts checked']);
    expect(found(report, 'dead/export')).toEqual([
      'src/barrel.ts passedOn',
      'src/lazy.ts unwanted',
      'src/ping.ts forth',
      'src/pong.ts back',
      'src/text.ts pad',
      'src/things.ts inner',
      'src/things.ts passedOn',
      'src/types.ts Hidden',
    ]);
    expect(remedies(report, 'dead/export')).toMatchObject({ inner: 'drop-export', pad: 'delete-declaration' });
    const rates = report.findings.find((finding: any) => finding.file === 'src/rates.ts');
    expect(rates.related).toEqual([{ file: 'src/things.ts', line: 5, symbol: 'passedOn' }]);
  });

  test('keeps what effects, markup and JSDoc use, and a file that alone loads an effect', async () => {
    const report = await makeRepo({
      'package.json': app({ main: 'src/index.js', dependencies: { vue: '3.5.0' } }),
      'src/index.js': [
        "/** @import { Round } from './shapes.js' */",
        "import 'vue';",
        "import Card from './Card.vue';",
        "import { one } from './all.js';",
        "/** @type {import('./shapes.js').Flat} */",
        'console.log(Card, one);',
      ].join('\n'),
      'src/shapes.ts': 'export interface Round {}\nexport interface Flat {}\nexport interface Odd {}',
      'src/Card.vue':
        '<script setup>\nimport * as say from "./say.js";\nimport MyTag from "./MyTag.vue";\n</script>\n<template><my-tag>{{ say.hello }}</my-tag></template>',
      'src/MyTag.vue': '<template><b /></template>',
      'src/say.js': 'export const hello = { get next() { return count++; } };\nexport const bye = hello.next;',
      'src/all.js': "export const one = 1;\nexport * from './bridge.js';",
      'src/bridge.js': "import { id } from './plugin.js';\nexport const bridged = () => id;",
      'src/plugin.js': "import { register } from './registry.js';\nexport const id = register('plugin');",
      'src/registry.js': 'export const register = (name) => console.info(name);',
    }).scan();

    expect(found(report, 'dead/')).toEqual([
      'src/bridge.js bridged',
      'src/plugin.js id',
      'src/say.js bye',
      'src/shapes.ts Odd',
    ]);
    for (const symbol of ['id', 'bye'])
      expect(report.findings.find((finding: any) => finding.symbol === symbol).remedy.effects).toBe(true);
  });

  test('follows members through namespaces, import() and require(), and sees past shadows and idle imports', async () => {
    const pair = 'export const taken = 1;\nexport const spare = 2;';
    const report = await makeRepo({
      'package.json': app({ knip: { tags: ['-keep'] }, devDependencies: { 'entropy-gc': '1' } }),
      'src/index.ts': [
        "import { narrow, wide } from './barrel';",
        "import { run, idle } from './shadowed';",
        "import * as self from './self';",
        "import('./then').then((module) => module.taken);",
        "const held = await import('./held');",
        "const passed = await import('./passed');",
        "const old = require('./old.cjs');",
        'console.log(narrow.taken, wide, run, self.first(), held.taken, passed.taken, { ...passed }, old.one());',
      ].join('\n'),
      'src/barrel.ts': "export * as narrow from './narrow';\nexport * as wide from './wide';",
      ...Object.fromEntries(['narrow', 'wide', 'then', 'held', 'passed'].map((name) => [`src/${name}.ts`, pair])),
      'src/shadowed.ts': [
        'export const format = 1;',
        'export const run = (format: number) => format;',
        'export const idle = 2;',
        '/** @keep */',
        'export const tagged = 3;',
      ].join('\n'),
      'src/self.ts': 'export function first() { return this.second(); }\nexport function second() {}',
      'src/old.cjs': 'exports.one = () => exports.two;\nexports.two = 2;\nexports.three = 3;',
    }).scan();
    expect(found(report, 'dead/')).toEqual([
      'src/held.ts spare',
      'src/narrow.ts spare',
      'src/old.cjs three',
      'src/shadowed.ts format',
      'src/shadowed.ts idle',
      'src/then.ts spare',
    ]);
    expect(remedies(report, 'dead/export')).toMatchObject({ format: 'delete-declaration', three: 'none' });
  });

  test('reports a method only when nothing can call it', async () => {
    const report = await makeRepo({
      'package.json': app({ dependencies: { frame: '1.0.0' } }),
      'src/index.ts':
        "import { Cart, Page, Router } from './classes';\nconsole.log(new Cart().total(), new Cart()['quoted'], Page, new Router().go('a'));",
      'src/main.ts': "import { Job } from './job';\nnew Job().total();\nnew Job()[command]();",
      'src/job.ts': 'export class Job { total() {} picked() {} }',
      'src/classes.ts': [
        "import { View } from 'frame';",
        'interface Priced { total(): void }',
        'export class Cart implements Priced { total() {} quoted() {} toJSON() {} shown() {} unused() {} private hidden() {} }',
        "register({ template: '<p>{{ cart.shown() }}</p>' });",
        'export class Page extends View { total() {} draw() {} private forgotten() {} }',
        'export class Router { go(name: string) { return this[name](); } home() {} }',
      ].join('\n'),
    }).scan();
    expect(found(report, 'dead/')).toEqual([
      'src/classes.ts Cart.hidden',
      'src/classes.ts Cart.unused',
      'src/classes.ts Page.forgotten',
    ]);
  });
});

describe('outside the import graph', () => {
  const lone = 'export const value = 1;\n';

  test('what tracked files name is alive, with all that it imports', async () => {
    const alive = [
      'ops/docker.js',
      'ops/workflow.js',
      'ops/shell.js',
      'ops/toml.js',
      'src/page.js',
      'src/lambda.js',
      'src/built.ts',
      'src/jobs/worker.js',
      'src/jobs/forked.js',
      'src/words/sv.js',
      'src/marks/deep/loud.js',
      'src/views/home.js',
      'src/models/user.js',
      'src/proxied-runtime.js',
      'src/aliased/button.js',
      'src/in-mdx.js',
      'support/setup.js',
      'nested/run.js',
      'src/db/migrations/001.js',
      'src/db/schema.js',
      'src/listed.js',
      'src/Input.js',
      'src/Input.ios.js',
      'src/tables/order.js',
      'scaffold/src/unused.js',
      'src/exec.js',
    ];
    const repo = makeRepo({
      ...Object.fromEntries(alive.map((file) => [file, lone])),
      'package.json': app({
        main: 'src/index.js',
        scripts: { start: 'node dist/built.js', lint: 'eslint "src/**/*.js"' },
      }),
      'layers.config.ts':
        "export default { entries: ['src/listed.js'], layers: [{ name: 'old', paths: ['src/orphan.js'] }] };",
      'src/index.js': [
        "import path from 'node:path';",
        "import '@ui/button';",
        "import './tables/load.js';",
        "import { value } from './inputs.js';\nconsole.info(value);",
        "new Worker(new URL('./jobs/worker.js', import.meta.url));",
        "fork(path.join(import.meta.dirname, 'jobs', 'forked.js'));",
        'await import(`./words/${language}.js`);',
        "await import('./marks/' + tone);",
        "import.meta.glob('./views/*.js');",
        "orm.autoloadModels('./src/models');",
        'fetch(`${location.origin}/src/proxied-runtime`);',
      ].join('\n'),
      'ops/docker.js': "export { value } from '../src/through.js';",
      'src/through.js': lone,
      'src/inputs.js': "export * from './Input';",
      'src/tables/load.js': "for (const name of names) orm.import(__dirname + '/' + name);",
      Dockerfile: 'COPY ops/docker.js /app/\r\n',
      '.github/workflows/ci.yml':
        'on:\n  push:\n    paths:\n      - src/**\nsteps:\n  - run: node ${{ github.workspace }}/ops/workflow.js',
      'ops/weekly.sh': 'node "$(dirname "$0")/shell.js"',
      'wrangler.toml': 'main = "ops/toml.js"',
      'index.html': '<script type="module" src="/src/page.js"></script>',
      'serverless.yml': 'functions:\n  a:\n    handler: src/lambda.handler',
      'docs/page.mdx': "import { value } from '../src/in-mdx.js';\n\n```js\nimport x from '../src/orphan';\n```",
      'vitest.config.js':
        "import { defineConfig } from 'vitest/config';\nexport default defineConfig({ test: { setupFiles: ['./support/setup'], coverage: { include: ['src/jobs/*.js'] } } });",
      'nested/package.json': { scripts: { go: 'node run' } },
      'src/by-hand.js': `#!/usr/bin/env node\n${lone}`,
      'src/globals.ts': 'declare global { var release: string }\nexport {};',
      'src/api.js': `// @generated\n${lone}`,
      'checks/signup.flow.js': "test('signs up', () => expect(1).toBe(one()));",
      '.prettierignore': 'src/orphan.js',
      'src/orphan.js': lone,
      'src/jobs/orphan.js': lone,
    });
    chmodSync(path.join(repo.dir, 'src/exec.js'), 0o755);
    expect(found(await repo.scan(), 'dead/')).toEqual(['src/jobs/orphan.js', 'src/orphan.js']);
  });

  test('a file in doubt is reported with no remedy, and so is what it uses', async () => {
    const report = await makeRepo({
      'package.json': app(),
      'README.md': 'Start from [the sample](src/sample.ts).',
      'src/index.ts':
        "import { kept } from './parts';\nconsole.log(kept, { next: 'send-mail' }, readdirSync('./src/blocks'));",
      'src/parts.ts': 'export const kept = 1;\nexport const forSample = 2;',
      'src/sample.ts':
        "import { forSample } from './parts';\nimport { value } from './helper';\nexport const sample = forSample + value;",
      'src/helper.ts': lone,
      'src/send-mail.ts': lone,
      'src/blocks/hero.ts': lone,
      'src/serve.ts': "import { createServer } from 'node:http';\nconst server = createServer();",
      'src/unloaded.cjs': 'module.exports = { value: 1 };',
      'src/backfill.ts': "console.info('done');",
      'src/orphan.ts': lone,
    }).scan();
    expect(remedies(report, 'dead/export')).toEqual({ forSample: 'none' });
    expect(remedies(report, 'dead/file')).toEqual({
      'src/backfill.ts': 'none',
      'src/blocks/hero.ts': 'none',
      'src/helper.ts': 'none',
      'src/orphan.ts': 'delete-file',
      'src/sample.ts': 'none',
      'src/send-mail.ts': 'none',
      'src/serve.ts': 'none',
      'src/unloaded.cjs': 'delete-file',
    });
  });

  test("a package's published surface is alive before it is built", async () => {
    const report = await makeRepo({
      'package.json': {
        name: 'lib',
        exports: { '.': './dist/esm/main.js', './tools/*': './dist/tools/*.js' },
        bin: 'dist/command.js',
      },
      'src/main.ts': "export * from './open';",
      'src/open.ts': lone,
      'src/command.ts': lone,
      'src/tools/deep/saw.ts': lone,
      'src/orphan.ts': lone,
    }).scan();
    expect(found(report, 'dead/')).toEqual(['src/orphan.ts']);
  });

  test("follows a framework's entry points and the repository's knip settings, with nothing installed or run", async () => {
    const repo = makeRepo({
      'web/package.json':
        '\uFEFF{ "name": "web", "private": true, "dependencies": { "next": "15.0.0", "spared": "1.0.0" } }',
      'web/tsconfig.json':
        '{ "extends": "@company/tsconfig/next.json", /* aliases */ "compilerOptions": { "paths": { "@/*": ["./src/*"] } }, }',
      'web/next.config.js':
        "require('node:fs').writeFileSync('ran', '');\nmodule.exports = require('not-installed')({});",
      'web/knip.json': { entry: ['src/extra.ts'], ignore: ['src/legacy/**'], ignoreDependencies: ['spared'] },
      'web/src/app/page.tsx': "import 'next';\nimport { value } from '@/shown';\nexport default () => <p>{value}</p>;",
      ...Object.fromEntries(['shown', 'extra', 'legacy/old', 'orphan'].map((name) => [`web/src/${name}.ts`, lone])),
    });
    const report = await repo.scan();
    expect([report.complete, found(report, 'dead/')]).toEqual([true, ['web/src/orphan.ts']]);
    expect(repo.git('status', '--porcelain')).toBe('');
  });

  test('a submodule among the sources may use anything in its package', async () => {
    const repo = makeRepo({
      'package.json': app({ dependencies: { billing: '1' } }),
      'src/index.ts': '',
      'src/guard.ts': lone,
    });
    repo.git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},src/paid`);
    const report = await repo.scan();
    expect(found(report, 'dead/')).toEqual([]);
    expect(report.diagnostics.at(-1).message).toContain('withheld for this package: the submodule src/paid');
  });

  test('says so, and reports nothing, when it knows no entry point', async () => {
    const report = await makeRepo({ 'package.json': { name: 'app' }, 'code/start.ts': lone }).scan();
    expect(found(report, 'dead/')).toEqual([]);
    expect(report.diagnostics[0].message).toContain('"entries"');
  });
});

describe('dependencies', () => {
  const names = [
    'imported',
    'spare',
    '@types/spare',
    'jsdom',
    'eslint-plugin-tidy',
    'pretty-logs',
    'tiny-view',
    'runner',
    'wanted-peer',
    'styles',
  ];
  const files = {
    'package.json': app({
      scripts: { go: 'sprint now' },
      devDependencies: Object.fromEntries(names.map((name) => [name, '1.0.0'])),
    }),
    'tsconfig.json': { compilerOptions: { jsxImportSource: 'tiny-view' } },
    '.eslintrc.json': { plugins: ['tidy'] },
    'vitest.config.ts': "export default { test: { environment: 'jsdom' } };",
    'README.md': 'Install spare.',
    'ci.yml': '# spare was here',
    'src/look.css': "@import 'styles/base.css';",
    'src/index.ts': "import log from 'imported';\nlog({ target: 'pretty-logs', format: 'spare' });",
  };
  const manifests: Record<string, object> = {
    imported: { peerDependencies: { 'wanted-peer': '*' } },
    runner: { bin: { sprint: 'cli.js' } },
  };
  const unused = ['package.json @types/spare', 'package.json spare'];

  test('a lockfile and node_modules tell commands and peers alike; with neither, those in doubt are withheld', async () => {
    const repo = makeRepo(files);
    const bare = await repo.scan();
    expect(found(bare, 'dead/')).toEqual([]);
    expect(bare.diagnostics[0].message).toMatch(/^Withheld: runner, spare and wanted-peer/);

    const locks = {
      'package-lock.json': {
        packages: Object.fromEntries(names.map((name) => [`node_modules/${name}`, manifests[name] ?? {}])),
      },
      'yarn.lock': `\n__metadata:\n  version: 8\n\n${names
        .map(
          (name) =>
            `"${name}@npm:1.0.0":\n  version: 1.0.0\n${{ imported: '  peerDependencies:\n    wanted-peer: "*"\n', runner: '  bin:\n    sprint: cli.js\n' }[name] ?? ''}`,
        )
        .join('\n')}`,
    };
    for (const [lockfile, content] of Object.entries(locks)) {
      repo.write({ [lockfile]: content });
      expect(found(await repo.scan(), 'dead/')).toEqual(unused);
      repo.write({ [lockfile]: null });
    }
    repo.write(
      Object.fromEntries(names.map((name) => [`node_modules/${name}/package.json`, { name, ...manifests[name] }])),
    );
    expect(found(await repo.scan(), 'dead/')).toEqual(unused);
  });

  test('one that only a dead file imports, and types whose library is gone, are reported with no remedy', async () => {
    const report = await makeRepo({
      'package.json': app({ dependencies: { zipper: '1', '@types/departed': '1', '@types/gapi': '1' } }),
      'src/index.ts': 'gapi.load();',
      'src/old.ts': "export { zip } from 'zipper';",
    }).scan();
    expect(remedies(report, 'dead/dependency')).toEqual({ zipper: 'none', '@types/departed': 'none' });
  });

  test('a workspace keeps what its bundle takes in, and what a sibling gets from it by hoisting', async () => {
    const report = await makeRepo({
      'package.json': { private: true, workspaces: ['packages/*'] },
      'packages/a/package.json': app({ name: 'a', dependencies: { zipper: '1', hoisted: '1', spare: '1' } }),
      'packages/a/src/index.ts': "import '../../b/src/zip';",
      'packages/b/package.json': app({ name: 'b', dependencies: { zipper: '1' } }),
      'packages/b/src/index.ts': "import 'hoisted';",
      'packages/b/src/zip.ts': "import 'zipper';",
    }).scan();
    expect(found(report, 'dead/')).toEqual(['packages/a/package.json spare']);
    expect(found(report, 'imports/')).toEqual(['packages/b/src/index.ts hoisted']);
  });
});
