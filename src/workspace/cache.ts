import { createHash, randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Repository } from './git.ts';
import { installedFile, installedVersion } from './install.ts';

/** JSON values by key. A key must name everything that its value depends on, and hold no tab or line end. */
export interface Cache<Value> {
  get(key: string): Value | undefined;
  set(key: string, value: Value): void;
  /** For a value that is at hand as JSON already. */
  setJson(key: string, json: string): void;
  /** Writes what is new, keeping the `limit` entries used last. */
  save(limit: number): void;
}

const CHECKSUM_LENGTH = 40;

/** Covers our own build too, so a file from another version reads as corrupt, and so as empty. */
function checksum(body: Buffer): string {
  const build = `${installedVersion()} ${statSync(installedFile('dist', 'entropy.cjs')).mtimeMs}`;
  return createHash('sha1').update(build).update(body).digest('hex');
}

/** The file is a checksum, then `key TAB json` lines. A line is parsed only when its key is asked for. */
function readLines(file: string): Map<string, Buffer> {
  const lines = new Map<string, Buffer>();
  let content: Buffer;
  try {
    content = readFileSync(file);
  } catch {
    return lines;
  }
  if (content.toString('latin1', 0, CHECKSUM_LENGTH) !== checksum(content.subarray(CHECKSUM_LENGTH))) return lines;
  for (let start = CHECKSUM_LENGTH; start < content.length;) {
    const end = content.indexOf(10, start) + 1;
    lines.set(content.toString('utf8', start, content.indexOf(9, start)), content.subarray(start, end));
    start = end;
  }
  return lines;
}

function writeLines(file: string, lines: Buffer[]): void {
  const body = Buffer.concat(lines);
  const temporary = `${file}.${randomBytes(6).toString('hex')}`;
  try {
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(temporary, Buffer.concat([Buffer.from(checksum(body)), body]));
    renameSync(temporary, file);
  } catch {
    // A read-only or full disk costs only speed.
  }
}

export function openCache<Value>(repository: Repository, name: string, enabled = true): Cache<Value> {
  if (!enabled) return { get: () => undefined, set: () => undefined, setJson: () => undefined, save: () => undefined };
  const file = path.join(repository.privateDir, 'cache', name);
  let lines: Map<string, Buffer> | undefined;
  let changed = false;
  const all = (): Map<string, Buffer> => (lines ??= readLines(file));
  const touch = (key: string, line: Buffer): void => {
    all().delete(key);
    all().set(key, line);
  };
  const setJson = (key: string, json: string): void => {
    touch(key, Buffer.from(`${key}\t${json}\n`));
    changed = true;
  };
  return {
    get(key) {
      const line = all().get(key);
      if (!line) return undefined;
      touch(key, line);
      return JSON.parse(line.toString('utf8', line.indexOf(9) + 1)) as Value;
    },
    set: (key, value) => setJson(key, JSON.stringify(value)),
    setJson,
    save(limit) {
      if (changed) writeLines(file, [...all().values()].slice(-limit));
      changed = false;
    },
  };
}

/** How many results of one kind are kept: enough for a few branches, and for a change beside its base. */
const KEPT_RESULTS = 6;

/** Remembers one costly result under its key. */
export async function remembered<Value>(
  cache: Cache<Value>,
  key: string,
  compute: () => Promise<Value>,
): Promise<Value> {
  const known = cache.get(key);
  if (known !== undefined) return known;
  const value = await compute();
  cache.set(key, value);
  cache.save(KEPT_RESULTS);
  return value;
}
