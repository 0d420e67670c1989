import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { escapeRegExp } from '../../model/words.ts';
import { dependencyNames, typesPackageOf } from '../../workspace/packages.ts';
import { foldersUp, isCode, isWithin } from '../../workspace/paths.ts';
import type { Package } from '../../workspace/project.ts';
import { readTexts } from '../../workspace/tree.ts';
import type { Groundwork } from '../structure.ts';
import { readPackageFacts } from './package-facts.ts';

/** Their globals go by other names than they do. */
const KNOWN_GLOBALS =
  /^@types\/(youtube|jquery.*|lodash|underscore|facebook.*|firefox.*|web.*|dom.*|.*worklet|.*worker|offscreen.*|trusted-types|filesystem|greasemonkey|tampermonkey|.*-(env|api|sdk|web-app))$/;
const REACHES_FURTHER = /^\s*(declare (global|module)|export as namespace)\b/m;

function addsGlobals(root: string, dir: string, name: string): boolean {
  const file = foldersUp(dir)
    .map((folder) => path.join(root, folder, 'node_modules', name, 'index.d.ts'))
    .find(existsSync);
  const text = file && readFileSync(file, 'utf8');
  return text !== undefined && (!/^export\b/m.test(text) || REACHES_FURTHER.test(text));
}

/** Of the `@types` packages that nothing imports, those whose library is not here and whose name no code spells. */
export async function strayTypes(owner: Package, names: string[], { tree, layout }: Groundwork): Promise<string[]> {
  const listed = new Set(layout.packages.all.flatMap(({ manifest }) => dependencyNames(manifest)).map(typesPackageOf));
  const open = names.filter((name) => !listed.has(name) && !KNOWN_GLOBALS.test(name));
  if (open.length === 0) return [];
  const known = await readPackageFacts(tree, owner.dir);
  const libraryOf = (name: string): string => name.slice('@types/'.length).replace(/^(.*)__/, '@$1/');
  const absent = open.filter(
    (name) => !known.of(libraryOf(name)) && !known.lockedPeers.has(name) && !addsGlobals(tree.root, owner.dir, name),
  );
  const files =
    absent.length > 0 ? [...tree.files.keys()].filter((file) => isCode(file) && isWithin(file, owner.dir)) : [];
  const texts = [...(await readTexts(tree, files)).values()];
  return absent.filter((name) => {
    const word = new RegExp(`\\b${escapeRegExp(/[a-z\d]+/i.exec(libraryOf(name))?.[0] ?? name)}`, 'i');
    return !texts.some((text) => word.test(text));
  });
}
