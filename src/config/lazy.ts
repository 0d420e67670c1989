import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

/** Loads a package on first use. Visitors cannot await, and `lint` must not pay for what no file needs. */
export function lazily<Package>(name: string): () => Package {
  let loaded: Package | undefined;
  return () => (loaded ??= require(name) as Package);
}
