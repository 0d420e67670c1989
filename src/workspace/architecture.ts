import picomatch from 'picomatch';
import type { Settings } from '../config/schema.ts';
import { memoize } from '../model/collections.ts';
import { globMatcher } from './globs.ts';
import { CODE_EXTENSIONS, folderOf, foldersUp } from './paths.ts';
import type { Architecture } from './project.ts';
import type { Tree } from './tree.ts';

/** `src/domains/*` names folders; people also write it with `./` before and `/` or `/**` behind. */
export function domainMatcher(glob: string): (folder: string) => boolean {
  const matches = picomatch(glob.replace(/^\.?\//, '').replace(/(\/\*\*|\/)$/, ''), { dot: true });
  return (folder) => folder !== '' && matches(folder);
}

export function createArchitecture({ layers, domains, providers }: Settings, tree: Pick<Tree, 'files'>): Architecture {
  const layerMatchers = layers.map(({ paths }) => globMatcher(paths));
  const domainMatchers = domains.map(domainMatcher);
  const isProvider = memoize(globMatcher(providers));
  /** A file is in the first layer that matches it. */
  const rankOf = memoize((file: string) => layerMatchers.findIndex((matches) => matches(file)));
  const domainAt = memoize((folder: string) =>
    foldersUp(folder).find((each) => domainMatchers.some((matches) => matches(each))),
  );
  const domainOf = (file: string): string | undefined => domainAt(folderOf(file));
  const indexesOf = memoize((domain: string) =>
    ['index', 'src/index']
      .flatMap((stem) => CODE_EXTENSIONS.map((end) => `${domain}/${stem}${end}`))
      .filter((file) => tree.files.has(file)),
  );

  const breaksOrder = (from: string, to: string): boolean =>
    rankOf(from) >= 0 && rankOf(to) > rankOf(from) && !isProvider(to);

  function breaksBoundary(from: string, to: string): boolean {
    const [own, other] = [domainOf(from), domainOf(to)];
    // A domain nested in another belongs to it too.
    if (!own || !other || from.startsWith(`${other}/`)) return false;
    return !indexesOf(other).includes(to) && !isProvider(to);
  }

  return {
    layerOf: (file) => layers[rankOf(file)]?.name,
    domainOf,
    isProvider,
    indexOf: (domain) => indexesOf(domain)[0],
    breaksOrder,
    breaksBoundary,
    mayImport: (from, to) => !breaksOrder(from, to) && !breaksBoundary(from, to),
  };
}
