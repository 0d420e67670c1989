import { readPackages } from '../packages.ts';
import type { Tree } from '../tree.ts';
import type { Layout } from './resolver.ts';
import { createSources } from './sources.ts';
import { readTsconfigs } from './tsconfigs.ts';

/** Reads the package.json and tsconfig files that say what an import means. */
export async function readLayout(tree: Tree): Promise<Layout> {
  const packages = await readPackages(tree);
  const tsconfigs = await readTsconfigs(tree, packages);
  return { packages, tsconfigs, sources: createSources(tree, packages, tsconfigs) };
}
