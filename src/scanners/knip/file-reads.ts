import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import path from 'node:path';
import { parse } from 'jsonc-parser';
import { asRecord, stringsIn } from '../../workspace/packages.ts';

/** knip gives up on a tsconfig whose base is not installed or not yet generated, so it is shown only tracked bases. */
function withoutOutsideBases(file: string, text: string): string {
  const config = asRecord(parse(text));
  const isTracked = (base: string): boolean =>
    base.startsWith('.') &&
    !/(^|\/)(node_modules|\.\w[\w-]*)\//.test(base) &&
    ['', '.json'].some((end) => fs.existsSync(path.resolve(file, '..', base + end)));
  return JSON.stringify({ ...config, extends: stringsIn(config['extends']).filter(isTracked) });
}

function asKnipNeedsIt(file: string, text: string): string {
  const plain = text.replace(/^\uFEFF/, '');
  return /[jt]sconfig[^/\\]*\.json$/.test(file) || (plain.includes('"compilerOptions"') && file.endsWith('.json'))
    ? withoutOutsideBases(file, plain)
    : plain;
}

/** Passes this process's reads of the repository's files through us: to learn which matter, and to even them out. */
export function interceptReads(root: string, onRead: (file: string) => void): void {
  function adjust<Content>(file: unknown, content: Content): Content | string | Buffer {
    if (typeof file !== 'string' || !path.resolve(file).startsWith(root + path.sep) || file.includes('node_modules'))
      return content;
    onRead(path.resolve(file));
    const text = asKnipNeedsIt(file, String(content));
    return typeof content === 'string' ? text : Buffer.from(text);
  }
  const { readFileSync } = fs;
  const { readFile } = fs.promises;
  Object.assign(fs, {
    readFileSync: (...args: Parameters<typeof readFileSync>) => adjust(args[0], readFileSync(...args)),
  });
  Object.assign(fs.promises, {
    readFile: async (...args: Parameters<typeof readFile>) => adjust(args[0], await readFile(...args)),
  });
  syncBuiltinESMExports();
}
