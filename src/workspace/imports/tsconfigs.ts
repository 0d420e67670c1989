import { parse } from 'jsonc-parser';
import { memoize } from '../../model/collections.ts';
import { asRecord, packageNameOf, stringsIn, type Packages } from '../packages.ts';
import { folderOf, foldersUp, isWithin, joinPath } from '../paths.ts';
import { readTexts, type Tree } from '../tree.ts';

/** A tsconfig with what it extends folded in. Paths in it are repository paths. */
export interface Tsconfig {
  paths?: Record<string, string[]>;
  baseUrl?: string;
  outDir?: string;
  rootDir?: string;
  /** Folders that relative imports treat as one. */
  rootDirs: string[];
  /** An import of nothing but types stays in the output unless it is written `import type`. */
  keepsImports: boolean;
  options: Record<string, unknown>;
}

export interface Tsconfigs {
  all: Tsconfig[];
  /** Those that may govern the files of a folder, likeliest first. */
  at(folder: string): Tsconfig[];
}

const TSCONFIG = /(^|\/)[jt]sconfig[^/]*\.json$/;

type Raw = Record<string, unknown>;

/** Reads from the tree and not the disk, and passes over a base in node_modules, so installing changes nothing. */
export async function readTsconfigs(tree: Tree, packages: Packages): Promise<Tsconfigs> {
  const raws = new Map<string, Raw>();

  function locate(from: string, written: string): string[] {
    const name = packageNameOf(written);
    const owner = name && packages.named(name);
    const base = owner ? joinPath(owner.dir, written.slice(name.length)) : joinPath(folderOf(from), written);
    return [base, `${base}.json`, joinPath(base, 'tsconfig.json')].filter((file) => tree.files.has(file)).slice(0, 1);
  }
  const linked = (file: string, key: string): string[] =>
    stringsIn(raws.get(file)?.[key]).flatMap((to) => locate(file, to));

  const named = [...tree.files.keys()].filter((file) => TSCONFIG.test(file)).sort();
  for (let wanted = named; wanted.length > 0;) {
    for (const [file, text] of await readTexts(tree, wanted)) raws.set(file, asRecord(parse(text)));
    wanted = wanted
      .flatMap((file) => [...linked(file, 'extends'), ...linked(file, 'references')])
      .filter((file) => !raws.has(file));
  }

  const lineage = (file: string, seen: string[] = []): string[] =>
    seen.includes(file) ? [] : [...linked(file, 'extends').flatMap((base) => lineage(base, [...seen, file])), file];

  const settle = memoize((file: string): Tsconfig => {
    const options: Raw = {};
    const setIn: Record<string, string> = {};
    for (const each of lineage(file)) {
      for (const [key, value] of Object.entries(asRecord(raws.get(each)?.['compilerOptions']))) {
        options[key] = value;
        setIn[key] = folderOf(each);
      }
    }
    const place = (folder: string, written: string): string =>
      written.startsWith('${configDir}')
        ? joinPath(folderOf(file), written.slice('${configDir}'.length))
        : joinPath(folder, written);
    const folder = (key: string): string | undefined =>
      typeof options[key] === 'string' ? place(setIn[key]!, options[key]) : undefined;
    const baseUrl = folder('baseUrl');
    const paths = Object.entries(asRecord(options['paths'])).map(
      ([alias, targets]) =>
        [alias, stringsIn(targets).map((target) => place(baseUrl ?? setIn['paths']!, target))] as const,
    );
    const keepsImports = options['verbatimModuleSyntax'] === true || options['preserveValueImports'] === true;
    return {
      paths: Object.fromEntries(paths),
      baseUrl,
      outDir: folder('outDir'),
      rootDir: folder('rootDir'),
      rootDirs: stringsIn(options['rootDirs']).map((each) => place(setIn['rootDirs']!, each)),
      keepsImports,
      options,
    };
  });

  const at = memoize((folder: string): Tsconfig[] => {
    const mains = foldersUp(folder).flatMap((each) =>
      ['tsconfig.json', 'jsconfig.json'].map((name) => joinPath(each, name)),
    );
    const files = mains.filter((file) => raws.has(file)).flatMap((file) => [file, ...linked(file, 'references')]);
    const others = named.toSorted((a, b) => folderOf(b).length - folderOf(a).length);
    return [...new Set([...files, ...others])].filter((file) => isWithin(folder, folderOf(file))).map(settle);
  });
  return { all: [...raws.keys()].map(settle), at };
}
