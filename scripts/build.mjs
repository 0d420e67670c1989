// Builds dist/: the bin, a file for each command and child process, the API and the report page.
import { chmodSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { createJiti } from 'jiti';
import { buildPage } from './build-page.mjs';
import { buildQuick, QUICK_CHILDREN, QUICK_COMMANDS } from './build-quick.mjs';

function entriesIn(folder, prefix, quick) {
  const names = readdirSync(folder).map((file) => file.replace(/\.ts$/, ''));
  return names
    .filter((name) => !quick.includes(name))
    .map((name) => ({ in: `${folder}/${name}.ts`, out: `${prefix}-${name}` }));
}

function buildRest() {
  return build({
    entryPoints: [
      { in: 'src/index.ts', out: 'index' },
      ...entriesIn('src/cli/commands', 'command', QUICK_COMMANDS),
      ...entriesIn('src/children', 'child', QUICK_CHILDREN),
    ],
    outdir: 'dist',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    packages: 'external',
    logLevel: 'warning',
  });
}

/** A repository with no settings then needs no schema library at all. */
async function writeDefaults() {
  const { settingsSchema } = await createJiti(import.meta.url).import('../src/config/schema.ts');
  writeFileSync('dist/default-settings.json', JSON.stringify(settingsSchema.parse({})));
}

rmSync('dist', { recursive: true, force: true });
await Promise.all([buildPage(), buildQuick(), buildRest().then(writeDefaults)]);
chmodSync('dist/entropy.cjs', 0o755);
