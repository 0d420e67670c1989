import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { messageOf, UserError } from '../model/errors.ts';

/** Writes a file that the user asked for, with its folder, and gives its path as they would type it. */
export function writeOutput(file: string, text: string): string {
  const relative = path.relative('.', file);
  const shown = relative.startsWith('..') ? path.resolve(file) : relative;
  try {
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, text);
  } catch (error) {
    throw new UserError(
      `Cannot write ${shown || file} (${messageOf(error)}). Name a file in a folder that you may write to.`,
    );
  }
  return shown;
}
