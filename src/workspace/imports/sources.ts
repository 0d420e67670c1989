import { append, compareText, memoize } from '../../model/collections.ts';
import { stringsIn, type Packages } from '../packages.ts';
import { CODE_EXTENSIONS, folderOf, isWithin, joinPath, withoutCodeExtension } from '../paths.ts';
import type { Tree } from '../tree.ts';
import type { Tsconfigs } from './tsconfigs.ts';

/** Finds the files that a repository path means. There may be several: a .js beside its .d.ts, or one a platform. */
export interface Sources {
  /** As an import would read it: with or without an extension, or as a folder. */
  probe(path: string): string[];
  /** The same, or else the source of a file that a build will write there. */
  sourcesOf(path: string): string[];
  /** Where the source of a built file may be, with no extension. Wildcards pass through. */
  unbuilt(path: string): string[];
}

export const BUILD_FOLDER =
  /^\.?(dist|build|built|lib|out|output|esm?|cjs|mjs|umd|types|typings|dts|dev|prod|development|production|browser|node|bin)([-_.]\w+)?$/;
export const SOURCE_FOLDERS = ['src', 'lib', 'source', 'app'];

const PLATFORM = /\.(ios|android|native|web)$/;
const COMPILED_FROM: Record<string, string[]> = {
  '.js': ['.ts', '.tsx', '.js', '.jsx', '.d.ts'],
  '.jsx': ['.tsx', '.jsx'],
  '.mjs': ['.mts', '.mjs', '.d.mts'],
  '.cjs': ['.cts', '.cjs', '.d.cts'],
};

export function createSources(tree: Tree, packages: Packages, tsconfigs: Tsconfigs): Sources {
  const has = (file: string): boolean => tree.files.has(file);
  const byStem = new Map<string, string[]>();
  for (const file of tree.files.keys()) {
    const stem = withoutCodeExtension(file);
    if (stem === file) continue;
    append(byStem, stem, file);
    if (PLATFORM.test(stem)) append(byStem, stem.replace(PLATFORM, ''), file);
  }
  /** An extension that is not listed, such as a platform's, comes last. */
  const rankOf = (file: string, stem: string): number => CODE_EXTENSIONS.indexOf(file.slice(stem.length)) >>> 0;
  const withExtension = (stem: string): string[] =>
    byStem.get(stem)?.toSorted((a, b) => rankOf(a, stem) - rankOf(b, stem) || compareText(a, b)) ?? [];

  function asFolder(folder: string): string[] {
    const own = packages.above(folder)[0];
    const mains = own?.dir === folder ? stringsIn([own.manifest['main'], own.manifest['module']]) : [];
    const found = mains.flatMap((main) => asFile(joinPath(folder, main)));
    return found.length > 0 ? found : withExtension(joinPath(folder, 'index'));
  }

  function asFile(path: string): string[] {
    const extension = path.slice(path.lastIndexOf('.'));
    const exact = COMPILED_FROM[extension]?.map((each) => path.slice(0, -extension.length) + each) ?? [path];
    const found = exact.filter(has);
    return found.length > 0 ? found : [...withExtension(path), `${path}.json`].filter(has);
  }

  const probe = memoize((path: string): string[] => {
    const found = path.endsWith('/') ? [] : asFile(path);
    return found.length > 0 ? found : asFolder(path.replace(/\/$/, ''));
  });

  function unbuilt(path: string): string[] {
    const stem = withoutCodeExtension(path).replace(/\.(esm?|cjs|umd|min|modern|module)$/, '');
    const stems = tsconfigs.all.flatMap(({ outDir, rootDir }) =>
      outDir && rootDir !== undefined && isWithin(stem, outDir) ? [joinPath(rootDir, stem.slice(outDir.length))] : [],
    );
    const dir = packages.above(folderOf(path))[0]?.dir ?? '';
    const parts = stem.slice(dir.length).split('/').filter(Boolean);
    for (let cut = 1; cut <= parts.length && BUILD_FOLDER.test(parts[cut - 1]!); cut++) {
      stems.push(...[...SOURCE_FOLDERS, ''].map((source) => joinPath(dir, source, ...parts.slice(cut))));
    }
    return stems;
  }

  const sourcesOf = memoize((path: string): string[] => {
    const built = probe(path);
    if (built.length > 0) return built;
    return (
      unbuilt(path)
        .map(probe)
        .find((files) => files.length > 0) ?? []
    );
  });

  return { probe, sourcesOf, unbuilt };
}
