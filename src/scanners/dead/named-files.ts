import picomatch from 'picomatch';
import { append, memoize } from '../../model/collections.ts';
import type { Mention } from '../../model/facts.ts';
import { CODE_FILE_NAME, onlyListsFiles, selectsByGlob } from '../../workspace/facts/text-mentions.ts';
import { BUILD_FOLDER, SOURCE_FOLDERS } from '../../workspace/imports/sources.ts';
import { declaredRange } from '../../workspace/packages.ts';
import {
  folderOf,
  foldersUp,
  isCode,
  isWithin,
  joinPath,
  nameOf,
  withoutCodeExtension,
} from '../../workspace/paths.ts';
import type { Edge } from '../../workspace/project.ts';
import type { Groundwork, Structure } from '../structure.ts';

/** A start that we cannot place: computed, absolute, or an alias. */
const UNKNOWN_START = /^(?:(?:\.?\/)?\*+\/|\/|[@~$#]+\w*\/)+/;
const GLOB_EXTENSION =
  /(\.?\{[\w.,]+\}|\.[@?+]?\([^)]*\)[\w[\]]*|\.\*|(\.d)?\.([cm]?[jt]s|[jt]sx|vue|svelte|astro)|\.\[[jt]+\]s[\w?()]*)$/;
const MAX_NAMESAKES = 3;

export interface Namer {
  /** The code files that a file names outside its imports: in path strings, globs, commands and computed imports. */
  named(file: string): string[];
  /** The code files in the folders that it looks into. */
  read(file: string): string[];
}

/** It errs towards naming too many. */
export function createNamer(
  { graph, roleOf, packageOf }: Structure,
  { tree, layout, facts, resolve }: Groundwork,
): Namer {
  const { sources, packages } = layout;
  const byName = new Map<string, string[]>();
  const byFolder = new Map<string, string[]>();
  for (const file of [...tree.files.keys()].filter(isCode)) {
    append(byName, nameOf(withoutCodeExtension(file)).toLowerCase(), file);
    for (const folder of foldersUp(folderOf(file))) append(byFolder, folder, file);
  }
  /** Folders that hold a whole package's code. To name one is to build or check everything, not to use it. */
  const sweeping = new Set([
    '',
    ...packages.all.flatMap(({ dir }) => [...foldersUp(dir), ...SOURCE_FOLDERS.map((each) => joinPath(dir, each))]),
  ]);

  /** The files whose paths end most like this one, for when we cannot tell where it starts. */
  const byEnding = memoize((path: string): string[] => {
    const parts = withoutCodeExtension(path)
      .toLowerCase()
      .split('/')
      .filter((part) => !/^\.*$|\*/.test(part));
    const name = parts.at(-1) ?? '';
    const candidates = [...(byName.get(name) ?? []), ...(isCode(path) ? [] : (byName.get('index') ?? []))];
    const stemOf = (file: string): string => `/${withoutCodeExtension(file).toLowerCase()}`;
    for (let start = 0; start < parts.length; start++) {
      const ending = `/${parts.slice(start).join('/')}`;
      const found = candidates.filter(
        (file) => stemOf(file).endsWith(ending) || stemOf(file).endsWith(`${ending}/index`),
      );
      if (found.length === 0) continue;
      // A bare name after other folders was another file's, unless those folders are a build's.
      const isBareName = start === parts.length - 1;
      const isPlain = start === 0 || BUILD_FOLDER.test(parts[start - 1]!) || path.startsWith('/');
      return !isBareName || (isPlain && name !== 'index' && found.length <= MAX_NAMESAKES) ? found : [];
    }
    return [];
  });

  const stems = new Set([...byName.keys()].map((name) => name.replace(/(?<=.)\..*/, '')));
  const folderNames = new Set([...byFolder.keys()].map(nameOf));
  /** Most strings with a slash are URLs and data. Their last part tells, before any search. */
  function couldBeCode(path: string): boolean {
    const last = nameOf(path.replace(/\/$/, ''));
    return (
      /[*{]/.test(path) ||
      /^\.+$/.test(last) ||
      folderNames.has(last) ||
      stems.has(last.replace(/(?<=.)\..*/, '').toLowerCase())
    );
  }

  const inFolder = (folder: string): string[] => (sweeping.has(folder) ? [] : (byFolder.get(folder) ?? []));

  function byPath(from: string, bases: string[], path: string, kind: Mention['kind']): string[] {
    const places = bases.map((base) => joinPath(base, path));
    const listed =
      kind === 'file' || isCode(path)
        ? []
        : places.flatMap((place) => [place, ...sources.unbuilt(place)]).flatMap(inFolder);
    const exact = places.flatMap(sources.sourcesOf);
    if (exact.length > 0 || listed.length > 0 || roleOf(from) === 'test') return [...exact, ...listed];
    if (isCode(path)) return byEnding(path);
    // `src/jobs/send.handler` names a function in a file.
    const handler = /\.(\w*handler|main|run|default)$/i.exec(path);
    if (handler) return byPath(from, bases, `${path.slice(0, handler.index)}.js`, 'file');
    return /^[@~$#]/.test(path) ? resolve(from, path).files : [];
  }

  const byGlob = memoize((key: string): string[] => {
    const glob = key.slice(key.indexOf(' ') + 1);
    const isCertain = key.startsWith('loading');
    const stem = glob.replace(GLOB_EXTENSION, '');
    const base = folderOf(stem.slice(0, stem.search(/[*{]|$/)));
    const rest = stem.slice(base.length).replace(/^\//, '');
    if ((stem === glob && /\.\w+$/.test(glob)) || !byFolder.has(base)) return [];
    if (sweeping.has(base) && !/[a-z]/i.test(rest.replace(/index$/, '')) && !(isCertain && base !== '')) return [];
    // What is computed may hold slashes or name a folder, but we do not let it stand for a whole package.
    const deeper = isCertain && !sweeping.has(base) ? [`**/${rest}`, `${rest}/**`] : [];
    const matches = picomatch(
      [rest, `${rest}/index`, ...deeper].map((each) => each.replace(/[[\]()]/g, '\\$&')),
      { dot: true },
    );
    return byFolder.get(base)!.filter((file) => matches(withoutCodeExtension(file).slice(base ? base.length + 1 : 0)));
  });

  function targetsOf(from: string, { path: written, kind: given }: Mention): string[] {
    const kind = given === 'listing' && selectsByGlob(from) ? 'file' : given;
    const whole = written.replace('<rootDir>', '.').replace(/(?<=\w)\?\w.*$/, '');
    const isAnchored = kind === 'loading' && whole.startsWith('.');
    const path = isAnchored ? whole : whole.replace(UNKNOWN_START, '');
    if (path === '' || whole.startsWith('!')) return [];
    if (!couldBeCode(path)) return [];
    const home = packageOf(from)?.dir ?? '';
    const bases = isAnchored ? [folderOf(from)] : [...new Set([folderOf(from), home, ''])];
    if (!/[*{]/.test(path))
      return byPath(
        from,
        path === whole ? bases : [...bases, joinPath(home, 'src')],
        /^[@~$#/]/.test(whole) && isCode(path) ? whole : path,
        kind,
      );
    if (kind === 'file' || (!isAnchored && !/[a-z]/i.test(path.replace(GLOB_EXTENSION, '')))) return [];
    const places = bases.map((base) => joinPath(base, path));
    const unbuilt = places.flatMap((place) =>
      sources
        .unbuilt(place.replace(GLOB_EXTENSION, ''))
        .map((stem) => (GLOB_EXTENSION.test(place) ? `${stem}.js` : stem)),
    );
    const floating =
      path !== whole && (kind === 'loading' || CODE_FILE_NAME.test(path)) ? [joinPath(home, '**', path)] : [];
    return [...places, ...unbuilt, ...floating].flatMap((glob) => byGlob(`${kind} ${glob}`));
  }

  /** An import through an alias that we do not know, or in the wrong letter case, still means some file. */
  function guess({ from, to, specifier, missing, package: name }: Edge): string[] {
    const isDeclared = name && packages.above(folderOf(from)).some(({ manifest }) => declaredRange(manifest, name));
    if (to || isDeclared || (!missing && !/^[@~$#]|^\w[\w-]*\//.test(specifier))) return [];
    const home = packageOf(from)?.dir ?? '';
    const endings = [specifier.replace(/^[@~$#]+/, ''), specifier.replace(/^[^/]*\//, '')];
    return endings.flatMap(byEnding).filter((file) => isWithin(file, home));
  }

  const mentionsOf = (file: string): Mention[] =>
    onlyListsFiles(file) && roleOf(file) !== 'source' ? [] : (facts.get(file)?.mentions ?? []);
  const codeAmong = (targets: string[], from: string): string[] =>
    [...new Set(targets)].filter((target) => target !== from && isCode(target));

  const named = memoize((file: string): string[] => {
    const mentions = mentionsOf(file);
    // What a file reads it may also load, if it has any computed import.
    const canLoad = roleOf(file) === 'config' || mentions.some(({ kind }) => kind === 'loading');
    const targets = [
      ...mentions.flatMap(({ path, kind }) =>
        targetsOf(file, { path, kind: kind === 'reading' && !canLoad ? 'file' : kind }),
      ),
      ...(facts.get(file)?.specifiers ?? []).flatMap((specifier) => [
        ...resolve(file, specifier).files,
        ...(/^[@~]\w+\//.test(specifier) ? byEnding(specifier) : []),
      ]),
      ...graph.edgesFrom(file).flatMap(guess),
    ];
    return codeAmong(targets, file);
  });
  const read = (file: string): string[] =>
    codeAmong(
      mentionsOf(file).flatMap((mention) => (mention.kind === 'reading' ? targetsOf(file, mention) : [])),
      file,
    );
  return { named, read };
}
