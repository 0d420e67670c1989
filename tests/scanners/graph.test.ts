import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { analyse } from '../../src/scanners/scan.ts';
import { openRepository } from '../../src/workspace/git.ts';
import { app, found, makeRepo } from '../support/repo.ts';

const lone = 'export const value = 1;\n';

async function edgesOf(dir: string) {
  const { project, result } = await analyse(await openRepository(dir));
  const edges = [...project.modules.keys()].flatMap((file) => project.graph.edgesFrom(file));
  return { result, edges: [...new Set(edges.filter(({ to }) => to).map(({ from, to }) => `${from} > ${to}`))].sort() };
}

test('our import graph is the one that dependency-cruiser finds', async () => {
  const repo = makeRepo({
    'package.json': app({ imports: { '#own/*': './src/own/*.js' } }),
    'tsconfig.base.json': {
      compilerOptions: { baseUrl: '.', paths: { '@app/*': ['src/*'], exact: ['src/exact.ts'] } },
    },
    'tsconfig.json': { extends: './tsconfig.base.json', compilerOptions: { jsx: 'preserve' } },
    'src/index.ts': [
      "import './plain';",
      "import './folder';",
      "import './compiled.js';",
      "import '@app/aliased';",
      "import 'exact';",
      "import 'src/based';",
      "import '#own/thing';",
      "import data from './data.json';",
      "import type { Shape } from './shape';",
      "import old = require('./old.cjs');",
      "export * from './view';",
      "export type Late = import('./late').Late;",
      "await import('./lazy');",
    ].join('\n'),
    'src/old.cjs': "module.exports = require('./older.cjs');",
    'src/folder/index.ts': "export { value } from '..';",
    'src/data.json': '{}',
    ...Object.fromEntries(
      [
        'plain.ts',
        'compiled.ts',
        'aliased.ts',
        'exact.ts',
        'based.ts',
        'own/thing.js',
        'shape.ts',
        'older.cjs',
        'view.tsx',
        'late.ts',
        'lazy.ts',
      ].map((file) => [`src/${file}`, lone]),
    ),
    'cruise.json': { options: { tsConfig: { fileName: 'tsconfig.json' }, tsPreCompilationDeps: true } },
  });
  const cruiser = path.resolve('node_modules/.bin/depcruise');
  const { modules } = JSON.parse(
    execFileSync(cruiser, ['src', '-c', 'cruise.json', '-T', 'json'], { cwd: repo.dir, encoding: 'utf8' }),
  );
  const theirs = modules.flatMap(({ source, dependencies }: any) =>
    dependencies.map(({ resolved }: any) => `${source} > ${resolved}`),
  );
  expect(theirs).toHaveLength(15);
  expect((await edgesOf(repo.dir)).edges).toEqual(theirs.sort());
});

test('resolves workspaces, unbuilt output, components and links with nothing installed', async () => {
  const repo = makeRepo({
    'package.json': { private: true },
    'pnpm-workspace.yaml': 'packages: [packages/*]',
    '.gitignore': 'local-settings.ts\n',
    'packages/units/package.json': {
      name: '@lab/units',
      exports: { '.': { import: './out/index.mjs' }, './*': './out/parts/*.js' },
    },
    'packages/units/tsconfig.json': { compilerOptions: { rootDir: 'code', outDir: 'out' } },
    'packages/units/code/index.ts': lone,
    'packages/units/code/parts/feet.ts': lone,
    'packages/web/package.json': app({
      name: 'web',
      imports: { '#hash': { node: 'fast-hash', default: './src/hash.ts' } },
      dependencies: { '@lab/units': 'workspace:*', 'fast-hash': '1' },
    }),
    'packages/web/tsconfig.json': { files: [], references: [{ path: './tsconfig.app.json' }] },
    'packages/web/tsconfig.app.json': { compilerOptions: { paths: { '%/*': ['./src/*'] } } },
    'packages/web/src/index.ts': [
      '@lab/units',
      '@lab/units/feet',
      '#hash',
      '%/A.svelte',
      './linked/hash',
      './q#h!.ts',
      './hash?raw',
      './local-settings',
      './Hash',
      '%/gone',
    ]
      .map((each) => `import '${each}';`)
      .join('\n'),
    'packages/web/src/A.svelte':
      '<!-- <script>import "./no";</script> -->\n<script lang="ts">import B from "./B.astro";</script><B />',
    'packages/web/src/B.astro': "---\nimport { value } from '$lib/util';\n---\n<p>{value}</p>",
    'packages/web/src/lib/util.ts': lone,
    'packages/web/src/hash.ts': lone,
    'packages/web/src/q#h!.ts': 'export {};',
    'packages/web/real/hash.ts': lone,
  });
  symlinkSync('../real', path.join(repo.dir, 'packages/web/src/linked'));
  const { edges, result } = await edgesOf(repo.dir);
  expect(edges.map((edge) => edge.replaceAll('packages/', ''))).toEqual([
    'web/src/A.svelte > web/src/B.astro',
    'web/src/B.astro > web/src/lib/util.ts',
    'web/src/index.ts > units/code/index.ts',
    'web/src/index.ts > units/code/parts/feet.ts',
    'web/src/index.ts > web/real/hash.ts',
    'web/src/index.ts > web/src/A.svelte',
    'web/src/index.ts > web/src/hash.ts',
    'web/src/index.ts > web/src/q#h!.ts',
  ]);
  expect(found(result, 'imports/')).toEqual(['packages/web/src/index.ts %/gone', 'packages/web/src/index.ts ./Hash']);
  expect(found(result, 'dead/')).toEqual([]);
});
