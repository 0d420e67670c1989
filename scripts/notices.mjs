import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

/** The licences of the packages among a bundle's input files. */
export function noticesOf(inputs) {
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
