import { parse, type ParseError } from 'jsonc-parser';
import { memoize } from '../model/collections.ts';
import type { Diagnostic } from '../model/finding.ts';
import { folderOf, foldersUp, nameOf } from './paths.ts';
import type { Manifest, Package } from './project.ts';
import { isMaintained, roleByPath } from './roles.ts';
import { readTexts, type Tree } from './tree.ts';

export interface Packages {
  all: Package[];
  /** The packages at and above a folder, nearest first. */
  above(folder: string): Package[];
  named(name: string): Package | undefined;
  /** A package.json that cannot be read. */
  problems: Diagnostic[];
}

const DEPENDENCY_FIELDS = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies'];

export function asRecord(value: unknown): Record<string, unknown> {
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {};
}

/** Every string in a JSON value, such as all the conditions of an `exports` entry. */
export function stringsIn(value: unknown): string[] {
  return typeof value === 'string' ? [value] : Object.values(asRecord(value)).flatMap(stringsIn);
}

/** The version range with which a manifest asks for a package. */
export function declaredRange(manifest: Manifest, name: string): string | undefined {
  const field = DEPENDENCY_FIELDS.find((each) => Object.hasOwn(asRecord(manifest[each]), name));
  return field && String(asRecord(manifest[field])[name]);
}

export function dependencyNames(manifest: Manifest): string[] {
  return DEPENDENCY_FIELDS.flatMap((field) => Object.keys(asRecord(manifest[field])));
}

/** `@scope/name` or `name`, if a specifier starts like a package. */
export function packageNameOf(specifier: string): string | undefined {
  return /^(@[\w.-]+\/)?\w[\w.-]*(?=\/|$)/.exec(specifier)?.[0];
}

/** The DefinitelyTyped package for a package. */
export function typesPackageOf(name: string): string {
  return `@types/${name.replace(/^@(.*)\//, '$1__')}`;
}

export async function readPackages(tree: Tree): Promise<Packages> {
  const files = [...tree.files.keys()].filter((file) => nameOf(file) === 'package.json').sort();
  const byFolder = new Map<string, Package>();
  const byName = new Map<string, Package>();
  const problems: Diagnostic[] = [];
  for (const [file, text] of await readTexts(tree, files)) {
    const errors: ParseError[] = [];
    const manifest = asRecord(parse(text, errors)) as Manifest;
    const found = { dir: folderOf(file), manifest };
    const maintained = isMaintained(roleByPath(`${found.dir}/index.js`));
    if (errors[0] && maintained) {
      const line = text.slice(0, errors[0].offset).split('\n').length;
      const message = `It is not valid JSON in UTF-8 (line ${line}), so its entry points are unknown. Repair it.`;
      problems.push({ file, message, blocking: roleByPath(`${found.dir}/index.js`) !== 'test' });
    }
    byFolder.set(found.dir, found);
    if (typeof manifest.name === 'string' && (!byName.has(manifest.name) || (maintained && manifest['exports']))) {
      byName.set(manifest.name, found);
    }
  }
  return {
    all: [...byFolder.values()],
    above: memoize((folder) => foldersUp(folder).flatMap((each) => byFolder.get(each) ?? [])),
    named: (name) => byName.get(name),
    problems,
  };
}
