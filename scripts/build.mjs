// Bundles the CLI, the API and each child process into dist/. Commands are split into chunks, so each loads only its own.
import { chmodSync, readdirSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import { buildPage } from './build-page.mjs';

const children = readdirSync('src/children').map((name) => ({
  in: `src/children/${name}`,
  out: `child-${name.replace(/\.ts$/, '')}`,
}));

rmSync('dist', { recursive: true, force: true });
const page = buildPage();
await build({
  entryPoints: [{ in: 'src/cli/main.ts', out: 'entropy' }, { in: 'src/index.ts', out: 'index' }, ...children],
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  packages: 'external',
  logLevel: 'warning',
});
await page;
chmodSync('dist/entropy.js', 0o755);
