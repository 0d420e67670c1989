import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { runJscpd } from 'jscpd';
import { memoize } from '../../model/collections.ts';
import type { Span } from '../../model/rule.ts';

export interface Source {
  file: string;
  text: string;
  /** The text, or only the scripts of a component, at the same offsets. */
  code: string;
}

export interface Stretch extends Span {
  source: Source;
}

/** Two stretches with the same tokens, names and literals aside. */
export type Lead = [Stretch, Stretch];

/** Its `--similarity` would nearly triple the time. Ignoring names and literals finds near copies too, for next to nothing. */
const OPTIONS = `--ignore-identifiers --ignore-literals --cross-formats js-ts --mode weak --min-tokens 38 --min-lines 2
  --workers 1 --no-gitignore --no-colors --reporters console --config settings.json`.split(/\s+/);

/** One side of a pair in the console report. The JSON report holds the code too, and takes ten times the memory. */
const REPORTED_SIDE = /^ [- ] (?:.*[/\\])?(\d+)\.\w+(?::\w+)? \[(\d+):(\d+) - (\d+):(\d+)\]/gm;

/** jscpd counts bytes. With one ASCII character for each UTF-16 unit, and one kind of line end, its columns are ours. */
function asAscii(code: string): string {
  return code.replace(/\r(?!\n)/g, '\n').replace(/[^\t\n -~]/g, (character) => (/\s/.test(character) ? ' ' : '_'));
}

/** Import lists all look alike, and are never worth merging. */
function withoutImports(code: string): string {
  return code.replace(/^import [\w\s{},*$]{1,5000}['"][^'"\n]*['"];?/gm, (statement) => statement.replace(/./g, ' '));
}

/** Whether lines end in semicolons is a matter of style. */
function withoutSemicolons(code: string): string {
  return code.replace(/;(?=[ \t]*(?:\/[/*]|\r?\n(?!\s*[([`])))/g, ' ');
}

function languageOf(file: string): string {
  if (file.endsWith('.tsx')) return 'tsx';
  return /\.[cm]?jsx?$/.test(file) ? 'jsx' : 'ts';
}

function readReport(report: string, sources: readonly Source[]): Lead[] {
  const lineStarts = memoize(({ code }: Source) => [
    0,
    ...Array.from(code.matchAll(/\r\n|[\r\n]/g), (end) => end.index + end[0].length),
  ]);
  const sides = Array.from(report.matchAll(REPORTED_SIDE), (match): Stretch => {
    const [index = 0, line = 1, column = 1, endLine = 1, endColumn = 1] = match.slice(1).map(Number);
    const source = sources[index]!;
    const end = lineStarts(source)[endLine - 1]! + endColumn - 1;
    return { source, start: lineStarts(source)[line - 1]! + column - 1, end: source.code[end] === ';' ? end + 1 : end };
  });
  const pairs = report.split('Clone found').length - 1;
  if (sides.length !== pairs * 2) throw new Error('its report could not be read');
  return Array.from({ length: pairs }, (_, index) => [sides[index * 2]!, sides[index * 2 + 1]!]);
}

/** Runs jscpd on numbered copies, so that no odd name, encoding or `.jscpd.json` can make it skip a file. */
export function findLeads(sources: readonly Source[]): Lead[] {
  const dir = mkdtempSync(path.join(tmpdir(), 'entropy-jscpd-'));
  try {
    mkdirSync(path.join(dir, 'code'));
    writeFileSync(path.join(dir, 'settings.json'), '{}');
    sources.forEach(({ file, code }, index) => {
      writeFileSync(
        path.join(dir, 'code', `${index}.${languageOf(file)}`),
        asAscii(withoutSemicolons(withoutImports(code))),
      );
    });
    const { status, signal, error, stdout, stderr } = runJscpd([...OPTIONS, 'code'], {
      cwd: dir,
      encoding: 'utf8',
      maxBuffer: Infinity,
    });
    if (status !== 0) throw error ?? new Error(stderr.trim() || `it ended with ${signal ?? `exit ${status}`}`);
    return readReport(stdout, sources);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
