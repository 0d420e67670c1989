// What people wait for (the hooks, the scan and its children) is bundled whole, libraries included, as CommonJS.
// Node then reads one file and never starts its ES module loader, which halves the time of a pre-commit lint.
import { readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import path from 'node:path';
import { build } from 'esbuild';
import { noticesOf } from './notices.mjs';

export const QUICK_COMMANDS = ['lint', 'hook', 'scan'];
export const QUICK_CHILDREN = ['parser', 'knip', 'duplicates', 'settings'];

/** Native, or large and seldom needed. */
const LEFT_OUTSIDE = /^(oxc-resolver|@ast-grep\/napi|jiti|jscpd|typescript|formatly)(\/|$)/;

const runCompiled = JSON.stringify(path.resolve('scripts/run-compiled.cjs'));

/** The bin holds no command: each is a file of its own. */
const commandFiles = {
  name: 'command-files',
  setup(bundler) {
    bundler.onLoad({ filter: /command-list\.ts$/ }, (file) => ({
      loader: 'ts',
      contents: readFileSync(file.path, 'utf8').replace(/import\('\.\/commands\/(\w+)\.ts'\)/g, (_, name) =>
        QUICK_COMMANDS.includes(name)
          ? `require(${runCompiled})('command-${name}.cjs')`
          : `import('./command-${name}.js')`,
      ),
    }));
    bundler.onResolve({ filter: /^\.\/command-\w+\.js$/ }, () => ({ external: true }));
  },
};

const libraries = (withSchemas) => ({
  name: 'libraries',
  setup(bundler) {
    // One parser serves knip too. knip exports too little for our use, so its files are named by path.
    bundler.onResolve({ filter: /^oxc-parser$/ }, () => ({
      path: realpathSync('node_modules/oxc-parser/src-js/index.js'),
    }));
    bundler.onResolve({ filter: /^knip\/dist\// }, (file) => ({ path: realpathSync(`node_modules/${file.path}`) }));
    bundler.onResolve({ filter: /^[@\w]/ }, ({ path: name, kind, importer }) => {
      const isOursAndLate = kind === 'dynamic-import' && !importer.includes('node_modules');
      return isBuiltin(name) || LEFT_OUTSIDE.test(name) || isOursAndLate || (name === 'zod' && !withSchemas)
        ? { external: true }
        : undefined;
    });
    // These load native code and further files from where they are installed.
    bundler.onLoad({ filter: /node_modules[/\\](oxc-parser|knip)[/\\].*\.js$/ }, (file) => {
      const [, name, rest] = /node_modules[/\\]([^/\\]+)[/\\](.*)/.exec(file.path);
      const text = readFileSync(file.path, 'utf8');
      const uses = /(createRequire|fileURLToPath)\(import\.meta\.url\)/g;
      if (!uses.test(text)) return undefined;
      const place = `packageFile(${JSON.stringify(name)}, ${JSON.stringify(rest.replaceAll('\\', '/'))})`;
      const moved = text.replace(uses, (_, call) => (call === 'createRequire' ? `createRequire(${place})` : place));
      return {
        contents: `import { packageFile } from ${JSON.stringify(path.resolve('src/workspace/install.ts'))};\n${moved}`,
      };
    });
  },
});

async function bundle(entryPoints, { withSchemas = false, ...options } = {}) {
  const { metafile } = await build({
    entryPoints,
    outdir: 'dist',
    outExtension: { '.js': '.cjs' },
    bundle: true,
    format: 'cjs',
    platform: 'node',
    target: 'node20.19',
    mainFields: ['module', 'main'],
    minifyWhitespace: true,
    lineLimit: 200,
    // `createRequire` takes a path as well as a URL.
    define: { 'import.meta.url': '__filename' },
    plugins: [commandFiles, libraries(withSchemas)],
    metafile: true,
    logLevel: 'warning',
    ...options,
  });
  return Object.keys(metafile.inputs);
}

export async function buildQuick() {
  const child = (name) => ({ in: `src/children/${name}.ts`, out: `child-${name}` });
  const commands = QUICK_COMMANDS.map((name) => ({ in: `src/cli/commands/${name}.ts`, out: `command-${name}` }));
  // zod is large, so it is bundled only where every run needs it.
  const checksSchemas = ['settings', 'knip'];
  const plain = QUICK_CHILDREN.filter((name) => !checksSchemas.includes(name));
  const inputs = await Promise.all([
    bundle([{ in: 'src/cli/main.ts', out: 'entropy' }, ...plain.map(child)]),
    // Code that `runCompiled` loads has no `import()`.
    bundle(commands, { supported: { 'dynamic-import': false } }),
    bundle(checksSchemas.map(child), { withSchemas: true }),
  ]);
  writeFileSync('dist/BUNDLED-LICENSES.txt', noticesOf(inputs.flat()));
}
