import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createJiti } from 'jiti';
import { parseTyped } from '../config/problems.ts';
import { settingsSchema, type Settings, type SettingsSource } from '../config/schema.ts';
import { UserError } from '../model/errors.ts';
import { installedFile } from './install.ts';
import { withScratchFolder } from './scratch.ts';

function isOnDisk([file, text]: [string, string]): boolean {
  return existsSync(file) && new TextDecoder().decode(readFileSync(file)) === text;
}

async function importFrom(dir: string, file: string): Promise<Settings> {
  // The alias lets the file import our helpers where we are installed globally or run through npx.
  const alias = { 'entropy-gc': installedFile('dist', 'index.js') };
  const jiti = createJiti(path.join(dir, file), { alias, fsCache: false, interopDefault: false });
  const loaded = await jiti.import<Record<string, unknown>>(path.join(dir, file));
  const isModule = loaded['__esModule'] === true || Symbol.toStringTag in loaded;
  const value = loaded['default'] ?? (isModule ? undefined : loaded);
  if (value === undefined) throw new UserError(`${file} has no default export. Write "export default { … }".`);
  return parseTyped(settingsSchema, value, file);
}

/** Runs the settings file, functions and all. Call it only in a child process that started in the repository. */
export async function evaluateSettings(source: SettingsSource): Promise<Settings> {
  const texts = Object.entries(source.texts);
  if (texts.every(isOnDisk)) return importFrom(process.cwd(), source.file);
  // The settings of the index or of another commit.
  return withScratchFolder('settings', async (dir) => {
    for (const [file, text] of texts) {
      mkdirSync(path.dirname(path.join(dir, file)), { recursive: true });
      writeFileSync(path.join(dir, file), text);
    }
    symlinkSync(path.resolve('node_modules'), path.join(dir, 'node_modules'), 'junction');
    return importFrom(dir, source.file);
  });
}
