// Bundles the report page, with the libraries it uses and their licences, into dist/page.js and dist/page.css.
import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';

function noticesOf(inputs) {
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  const notices = [...folders].sort().flatMap((folder) =>
    readdirSync(folder, { withFileTypes: true })
      .filter(({ name }) => /^(licen[cs]e|notice)/i.test(name))
      .flatMap((entry) => {
        const found = path.join(folder, entry.name);
        return entry.isFile() ? [found] : readdirSync(found).map((name) => path.join(found, name));
      })
      .map((file) => `${path.basename(folder)}, ${path.basename(file)}:\n\n${readFileSync(file, 'utf8')}`),
  );
  // A browser hashes the script with its line ends made plain, and the page's security policy holds that hash.
  return [...new Set(notices)].join('\n\n').replaceAll('\r', '').replaceAll('*/', '* /');
}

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
