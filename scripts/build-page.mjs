// Bundles the report page, with the libraries it uses and their licences, into dist/page.js and dist/page.css.
import { appendFileSync } from 'node:fs';
import { build } from 'esbuild';
import { noticesOf } from './notices.mjs';

export async function buildPage() {
  const { metafile } = await build({
    entryPoints: [
      { in: 'src/reports/page/main.tsx', out: 'page' },
      { in: 'src/reports/page/style.css', out: 'page' },
    ],
    outdir: 'dist',
    bundle: true,
    minify: true,
    metafile: true,
    target: 'es2022',
    legalComments: 'none',
    logLevel: 'warning',
  });
  appendFileSync('dist/page.js', `/*! Bundled libraries\n\n${noticesOf(Object.keys(metafile.inputs))}\n*/\n`);
}
