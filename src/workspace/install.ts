import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

const require = createRequire(import.meta.url);
let manifest: string | undefined;

/** A file of the installed entropy package. */
export function installedFile(...parts: string[]): string {
  manifest ??= require.resolve('entropy-gc/package.json');
  return path.join(path.dirname(manifest), ...parts);
}

export function installedVersion(): string {
  return (JSON.parse(readFileSync(installedFile('package.json'), 'utf8')) as { version: string }).version;
}

/** A file of one of our dependencies, whether or not the package exports it. */
export function packageFile(name: string, file: string): string {
  const folder = require.resolve
    .paths(name)
    ?.map((each) => path.join(each, name))
    .find(existsSync);
  if (!folder) throw new Error(`${name} is not installed. Install entropy-gc again.`);
  return path.join(realpathSync(folder), file);
}

/** The built form of `src/children/NAME.ts`. Those that must start quickly are built as CommonJS. */
export function childScript(name: string): string {
  const quick = installedFile('dist', `child-${name}.cjs`);
  return existsSync(quick) ? quick : installedFile('dist', `child-${name}.js`);
}
