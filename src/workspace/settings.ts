import { readFileSync } from 'node:fs';
import type { Settings, SettingsSource } from '../config/schema.ts';
import { messageOf, UserError } from '../model/errors.ts';
import { hashOf } from '../model/hash.ts';
import { openCache, remembered } from './cache.ts';
import { askOnce } from './child.ts';
import { installedFile } from './install.ts';
import { folderOf, joinPath, spellingsOf } from './paths.ts';
import { readTexts, type Tree } from './tree.ts';

const SETTINGS_FILE = /^layers\.config\.[cm]?[jt]s$/i;
const SPECIFIER = /(?:\bfrom|\bimport\s*\(?|\brequire\s*\()\s*['"]([^'"\n]+)['"]/g;
const LOOKS_OUTSIDE = /\bprocess\b\s*[.[]|import\.meta|__dirname|\b(?:import|require)\s*\(\s*[^'"\s]/;
const LOAD_SECONDS = 60;

export function findSettingsFile(tree: Tree): string | undefined {
  const found = [...tree.files.keys()].filter((file) => SETTINGS_FILE.test(file));
  if (found.length > 1) throw new UserError(`There are two settings files, ${found.join(' and ')}. Keep one.`);
  return found[0];
}

/** The settings file and the files of this repository that it imports. */
export async function readSettingsSource(tree: Tree): Promise<SettingsSource | undefined> {
  const file = findSettingsFile(tree);
  if (!file) return undefined;
  const source: SettingsSource = { file, texts: {}, pure: true };
  for (let wanted = [file]; wanted.length > 0;) {
    const texts = await readTexts(tree, wanted);
    Object.assign(source.texts, Object.fromEntries(texts));
    const next = new Set<string>();
    for (const [from, text] of texts) {
      if (LOOKS_OUTSIDE.test(text)) source.pure = false;
      for (const [, specifier = ''] of text.matchAll(SPECIFIER)) {
        const spellings = specifier.startsWith('.') ? spellingsOf(joinPath(folderOf(from), specifier)) : [];
        const target = spellings.find((spelling) => tree.files.has(spelling));
        if (target) next.add(target);
        else if (specifier !== 'entropy-gc') source.pure = false;
      }
    }
    wanted = [...next].filter((target) => !(target in source.texts));
  }
  return source;
}

async function evaluate(root: string, source: SettingsSource): Promise<Settings> {
  try {
    return await askOnce<SettingsSource, Settings>('settings', source, { cwd: root, timeoutSeconds: LOAD_SECONDS });
  } catch (error) {
    throw error instanceof UserError ? error : new UserError(`Cannot load ${source.file}: ${messageOf(error)}`);
  }
}

let confine = (settings: Settings): Settings => settings;

/** Narrows all settings that this process loads from now on. On a fleet, the operator has the last word. */
export function confineSettings(narrow: (settings: Settings) => Settings): void {
  confine = narrow;
}

/** A tree's settings. The file is the repository's code, so it runs in a child process. */
export async function loadSettings(tree: Tree, { cache = true } = {}): Promise<Settings> {
  const source = await readSettingsSource(tree);
  if (!source) return confine(JSON.parse(readFileSync(installedFile('dist', 'default-settings.json'), 'utf8')));
  const known = openCache<Settings>(tree, 'settings', cache && source.pure);
  return confine(await remembered(known, hashOf(source), () => evaluate(tree.root, source)));
}
