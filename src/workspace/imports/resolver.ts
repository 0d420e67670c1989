import { isBuiltin } from 'node:module';
import { memoize } from '../../model/collections.ts';
import { asRecord, declaredRange, packageNameOf, stringsIn, type Packages } from '../packages.ts';
import { folderOf, isWithin, joinPath } from '../paths.ts';
import type { Package } from '../project.ts';
import type { Sources } from './sources.ts';
import type { Tsconfigs } from './tsconfigs.ts';

export interface Resolution {
  /** Every file that it may load, under any condition or platform. */
  files: string[];
  packages: string[];
  /** Where a file of this repository was expected and is not. */
  missing?: string;
}

/** A bundler's or test runner's aliases, for the files below `folder`. Targets are repository paths. */
export interface Aliases {
  folder: string;
  paths: Record<string, string[]>;
}

export type Resolve = (from: string, specifier: string) => Resolution;

export interface Layout {
  packages: Packages;
  tsconfigs: Tsconfigs;
  sources: Sources;
}

const NOTHING: Resolution = { files: [], packages: [] };
/** `@/a`, `~/a`, `$lib/a`, or a top folder by its name, as in `src/a` and `@components/a`. */
const ROOT_ALIAS = /^(?:(?:@{1,2}|~{1,2})?\/|\$(?=lib\b)|[@~]?(?=[\w-]+\/))/;

/** The targets of the most specific key of `paths`, `imports` or `exports` that matches, with its `*` filled in. */
function mapThrough(map: Record<string, unknown>, request: string): string[] | undefined {
  if (Object.hasOwn(map, request)) return stringsIn(map[request]);
  let best: { prefix: string; key: string; middle: string } | undefined;
  for (const key of Object.keys(map)) {
    const [prefix = '', suffix] = key.split('*');
    if (suffix === undefined || !request.startsWith(prefix) || !request.slice(prefix.length).endsWith(suffix)) continue;
    if (!best || prefix.length > best.prefix.length)
      best = { prefix, key, middle: request.slice(prefix.length, request.length - suffix.length) };
  }
  return best && stringsIn(map[best.key]).map((target) => target.replaceAll('*', () => best.middle));
}

/** A package's `exports`, always keyed by subpath. */
export function exportsOf({ manifest }: Package): Record<string, unknown> {
  const field = manifest['exports'];
  if (field === undefined) return { '.': ['source', 'module', 'main', 'types'].map((key) => manifest[key]) };
  return Object.keys(asRecord(field)).some((key) => key.startsWith('.')) ? asRecord(field) : { '.': field };
}

/**
 * Resolves against the tree's list of files, not the disk: the index and a package that is neither installed nor
 * built then give the same graph as a ready working copy.
 */
export function createResolver({ packages, tsconfigs, sources }: Layout, aliases: readonly Aliases[] = []): Resolve {
  const firstFound = (paths: readonly string[]): string[] =>
    paths.map(sources.sourcesOf).find((files) => files.length > 0) ?? [];
  const allFound = (dir: string, targets: string[]): string[] => [
    ...new Set(targets.flatMap((target) => sources.sourcesOf(joinPath(dir, target)))),
  ];
  const inRepository = (files: string[], expected: string | undefined): Resolution =>
    files.length > 0 ? { files, packages: [] } : { ...NOTHING, missing: expected };

  function inPackage(target: Package, subpath: string): string[] {
    const exported = allFound(target.dir, mapThrough(exportsOf(target), `.${subpath}`) ?? []);
    return exported.length > 0
      ? exported
      : firstFound(['', 'src'].map((source) => joinPath(target.dir, source, subpath)));
  }

  /** The package of this repository that a name means here: itself, a workspace, or one linked by path. */
  function localPackage(folder: string, name: string): Package | undefined {
    for (const { dir, manifest } of packages.above(folder)) {
      const range = declaredRange(manifest, name);
      const linked = /^(?:file:|link:|portal:|workspace:(?=\.))(.*)/.exec(range ?? '')?.[1];
      const realName = /^workspace:(.+)@/.exec(range ?? '')?.[1];
      if (realName && !linked) return packages.named(realName);
      if (linked) return packages.all.find((each) => each.dir === joinPath(dir, linked));
      if (range?.startsWith('npm:')) return undefined;
    }
    return packages.named(name);
  }

  function throughImports(folder: string, specifier: string): Resolution | undefined {
    const owner = packages.above(folder).find(({ manifest }) => manifest['imports']);
    const targets = owner && mapThrough(asRecord(owner.manifest['imports']), specifier);
    if (!owner || !targets) return undefined;
    const own = targets.filter((target) => target.startsWith('.'));
    const named = targets.flatMap((target) => packageNameOf(target) ?? []);
    const files = allFound(owner.dir, own);
    return named.length > 0 ? { files, packages: named } : inRepository(files, own[0] && joinPath(owner.dir, own[0]));
  }

  function throughAliases(folder: string, specifier: string): Resolution {
    const configs = tsconfigs.at(folder);
    const bundlers = aliases.filter((each) => each.folder === '' || `${folder}/`.startsWith(`${each.folder}/`));
    const typed = configs.flatMap(({ paths }) => mapThrough(paths ?? {}, specifier) ?? []);
    const bundled = bundlers.flatMap(({ paths }) => mapThrough(paths, specifier) ?? []);
    const based = configs.flatMap(({ baseUrl }) => (baseUrl === undefined ? [] : [joinPath(baseUrl, specifier)]));
    // A bundler may point the same name elsewhere, as at a mock; both are then in use.
    return inRepository([...new Set([...firstFound([...typed, ...based]), ...firstFound(bundled)])], typed[0]);
  }

  function resolveBare(folder: string, specifier: string): Resolution {
    const mapped = specifier.startsWith('#') ? throughImports(folder, specifier) : undefined;
    if (mapped && !mapped.missing) return mapped;
    const aliased = throughAliases(folder, specifier);
    const name = packageNameOf(specifier);
    const local = name === undefined ? undefined : localPackage(folder, name);
    const isKnown =
      name !== undefined && (local || packages.above(folder).some(({ manifest }) => declaredRange(manifest, name)));
    if (aliased.files.length > 0) return { files: aliased.files, packages: isKnown ? [name] : [] };
    if (isKnown) return { files: local ? inPackage(local, specifier.slice(name.length)) : [], packages: [name] };
    if (isBuiltin(specifier)) return NOTHING;
    const dir = packages.above(folder)[0]?.dir ?? '';
    const rest = specifier.replace(ROOT_ALIAS, '');
    const usual = ROOT_ALIAS.test(specifier)
      ? firstFound(['src', '', 'app'].map((source) => joinPath(dir, source, rest)))
      : [];
    if (usual.length > 0) return { files: usual, packages: [] };
    // A catch-all alias matches every package's name too.
    const missing = name && aliased.missing?.endsWith(specifier) ? undefined : (mapped ?? aliased).missing;
    return missing || !name ? { ...NOTHING, missing } : { files: [], packages: [name] };
  }

  function throughRootDirs(folder: string, path: string): string[] {
    const roots = tsconfigs.at(folder).flatMap(({ rootDirs }) => rootDirs);
    const rests = roots.filter((root) => isWithin(path, root)).map((root) => path.slice(root.length));
    return firstFound(rests.flatMap((rest) => roots.map((root) => joinPath(root, rest))));
  }

  function resolveIn(folder: string, specifier: string): Resolution {
    if (/^[a-z][\w+.-]*:/i.test(specifier)) return NOTHING;
    if (!/^\.\.?(\/|$)/.test(specifier)) return resolveBare(folder, specifier);
    const path = joinPath(folder, specifier);
    const files = sources.sourcesOf(/(\/|(^|\/)\.\.?)$/.test(specifier) ? `${path}/` : path);
    return inRepository(files.length > 0 ? files : throughRootDirs(folder, path), path);
  }

  const inFolder = memoize((folder: string) =>
    memoize((specifier: string): Resolution => {
      const asWritten = resolveIn(folder, specifier);
      // Bundlers add loaders in front and queries behind, and URLs escape characters; a file's name may hold all these.
      const plain = specifier
        .replace(/^.*!|(?<=.)[?#].*$/g, '')
        .replaceAll('%20', ' ')
        .replaceAll('%23', '#');
      return asWritten.files.length > 0 || plain === specifier ? asWritten : resolveIn(folder, plain);
    }),
  );
  return (from, specifier) => inFolder(folderOf(from))(specifier);
}
