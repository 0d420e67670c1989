import { groupBy } from '../../model/collections.ts';
import { escapeRegExp } from '../../model/words.ts';
import { onlyListsFiles } from '../../workspace/facts/text-mentions.ts';
import { folderOf, nameOf, withoutCodeExtension } from '../../workspace/paths.ts';
import { isMaintained } from '../../workspace/roles.ts';
import { readTexts } from '../../workspace/tree.ts';
import type { Groundwork } from '../structure.ts';

const IS_IMPORT = /(\bfrom|\bimport|\brequire|\bmock)\s*\(?\s*['"][^'"]*$/;
const SEVERAL_WORDS = /\w[-_. ]\w/;
const LOOK_BACK = 200;

/** An index file goes by its folder. */
function stemOf(file: string): string {
  const stem = nameOf(withoutCodeExtension(file));
  return stem === 'index' ? `${nameOf(folderOf(file))}/index` : stem;
}

/** Whether text that holds a file's stem, between `before` and `after`, could mean that file. */
function couldMean(file: string, before: string, after: string, isProse: boolean): boolean {
  if (!isProse && IS_IMPORT.test(before)) return false;
  const parent = /([\w.@-]*)\/$/.exec(before)?.[1];
  const inOwnFolder = parent === nameOf(folderOf(file.slice(0, file.lastIndexOf(stemOf(file)) + 1)));
  // After another folder's name, it is another file.
  if (parent && !/^(\.+|dist|build|lib|out)$/.test(parent) && !inOwnFolder) return false;
  if (/^\.([cm]?[jt]s|[jt]sx|vue|svelte|astro)\b/.test(after)) return true;
  if (isProse) return inOwnFolder && !/^[./]\w/.test(after);
  return /^['"`]/.test(after) && (inOwnFolder || (/['"`/]$/.test(before) && SEVERAL_WORDS.test(stemOf(file))));
}

/**
 * A last, plain text search before a file may be deleted: for each dead file, a document or other tracked file that
 * spells its name. It shares nothing with the path analysis, so that it catches what that misreads.
 */
export async function findNamesakes(
  { tree, facts }: Groundwork,
  dead: readonly string[],
): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  if (dead.length === 0) return found;
  const isDead = new Set(dead);
  const searched = [...facts].filter(
    ([file, { role }]) =>
      isMaintained(role) &&
      role !== 'test' &&
      !isDead.has(file) &&
      !onlyListsFiles(file) &&
      !/change(log|s)|history/i.test(file),
  );
  const byStem = groupBy(dead, stemOf);
  const spellings = [...byStem.keys()]
    .sort((a, b) => b.length - a.length)
    .map((stem) => escapeRegExp(stem).replaceAll(' ', '(?: |%20)'));
  const anyStem = new RegExp(`(?<![\\w-])(?:${spellings.join('|')})(?![\\w-])`, 'g');
  for (const [source, text] of await readTexts(
    tree,
    searched.map(([file]) => file),
  )) {
    const isProse = facts.get(source)!.role === 'doc';
    for (const { 0: stem, index } of text.matchAll(anyStem)) {
      const before = text.slice(Math.max(index - LOOK_BACK, 0), index).replace(/^[^]*\n/, '');
      const after = text.slice(index + stem.length, index + stem.length + 8);
      // Comments in code keep nothing.
      if (!isProse && /^\s*(\/\/|\/?\*)/.test(before)) continue;
      for (const file of byStem.get(stem.replaceAll('%20', ' ')) ?? [])
        if (!found.has(file) && couldMean(file, before, after, isProse)) found.set(file, source);
    }
  }
  return found;
}
