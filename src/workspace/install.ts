import { createRequire } from 'node:module';
import path from 'node:path';

const require = createRequire(import.meta.url);

/** A file of the installed entropy package. */
export function installedFile(...parts: string[]): string {
  return path.join(path.dirname(require.resolve('entropy-gc/package.json')), ...parts);
}

export function installedVersion(): string {
  return (require('entropy-gc/package.json') as { version: string }).version;
}

/** The built form of `src/children/NAME.ts`. */
export function childScript(name: string): string {
  return installedFile('dist', `child-${name}.js`);
}
