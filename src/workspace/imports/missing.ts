import path from 'node:path';
import { tryGit } from '../git.ts';
import { folderOf, foldersUp, spellingsOf, toRepositoryPath, CODE_EXTENSIONS } from '../paths.ts';
import type { Edge } from '../project.ts';
import type { Tree } from '../tree.ts';

/** Written by a framework or a build before the code runs. */
const WRITTEN_LATER =
  /(^|\/)(\$types|\+types|node_modules|dist|_*generated_*|\.[\w-]+)(\/|\.|$)|[.-](gen|generated)(\.|$)|\.node$/;

/** Links are the one thing that only the disk knows, so oxc-resolver follows them. One that leaves the tree ends there. */
async function followLinks(tree: Tree, edges: Edge[]): Promise<void> {
  const { ResolverFactory } = await import('oxc-resolver');
  const resolver = new ResolverFactory({
    extensions: CODE_EXTENSIONS,
    extensionAlias: { '.js': ['.js', '.ts', '.tsx'] },
  });
  for (const edge of edges) {
    const real = resolver.sync(tree.root, `./${edge.missing}`).path;
    const file = real && toRepositoryPath(tree.root, path.resolve(real));
    if (file && tree.files.has(file)) edge.to = file;
    edge.missing = undefined;
  }
}

async function ignoredAmong(tree: Tree, paths: string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  const input = paths.map((each) => `./${each}\0`).join('');
  const ignored = await tryGit(tree.root, ['check-ignore', '--no-index', '-z', '--stdin'], { input });
  return new Set(ignored?.split('\0').map((each) => each.slice(2)));
}

/** Clears `missing` where the target is not ours to list: behind a link, in a submodule, outside, or ignored by git. */
export async function settleMissing(tree: Tree, all: Iterable<readonly Edge[]>): Promise<void> {
  const edges = [...all].flatMap((list) => list.filter(({ missing }) => missing !== undefined));
  const isOpaque = ({ missing = '' }: Edge): boolean =>
    [...spellingsOf(missing), ...foldersUp(folderOf(missing))].some((each) => tree.opaque.has(each));
  const behindLinks = tree.opaque.size > 0 ? edges.filter(isOpaque) : [];
  if (behindLinks.length > 0) await followLinks(tree, behindLinks);
  const inside = edges.filter(({ missing }) => missing && !missing.startsWith('..') && !WRITTEN_LATER.test(missing));
  // Only likely spellings: a repository that ignores compiled `*.js` still misses a deleted `.ts` file.
  const namesOf = ({ missing = '', from }: Edge): string[] => {
    const own = path.extname(from);
    return /\.[cm]?js$/.test(missing)
      ? [missing.replace(/\.\w+$/, own)]
      : [missing, missing + own, `${missing}/index${own}`, `${missing}.json`];
  };
  const ignored = await ignoredAmong(tree, [...new Set(inside.flatMap(namesOf))]);
  const real = new Set(inside.filter((edge) => !namesOf(edge).some((name) => ignored.has(name))));
  for (const edge of edges) if (!real.has(edge)) edge.missing = undefined;
}
