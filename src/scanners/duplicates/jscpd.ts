import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { runJscpd } from 'jscpd';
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

interface ReportedSide {
  name: string;
  startLoc: { position: number };
  endLoc: { position: number };
}

/** Its `--similarity` would nearly triple the time. Ignoring names and literals finds near copies too, for next to nothing. */
const OPTIONS = `--ignore-identifiers --ignore-literals --cross-formats js-ts --mode weak --min-tokens 38 --min-lines 2
  --workers 1 --no-gitignore --silent --reporters json --output . --config settings.json`.split(/\s+/);

/** jscpd counts bytes. With one ASCII character for each UTF-16 unit, its positions are our offsets. */
function asAscii(code: string): string {
  return code.replace(/[^\t-~]/g, (character) => (/\s/.test(character) ? ' ' : '_'));
}

/** Import lists all look alike, and are never worth merging. */
function withoutImports(code: string): string {
  return code.replace(/^import [\w\s{},*$]{1,5000}['"][^'"\n]*['"];?/gm, (statement) => ' '.repeat(statement.length));
}

/** Whether lines end in semicolons is a matter of style. */
function withoutSemicolons(code: string): string {
  return code.replace(/;(?=[ \t]*(?:\/[/*]|\r?\n(?!\s*[([`])))/g, ' ');
}

function languageOf(file: string): string {
  if (file.endsWith('.tsx')) return 'tsx';
  return /\.[cm]?jsx?$/.test(file) ? 'jsx' : 'ts';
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
    const { status, signal, error, stderr } = runJscpd([...OPTIONS, 'code'], { cwd: dir, encoding: 'utf8' });
    if (status !== 0) throw error ?? new Error(stderr.trim() || `it ended with ${signal ?? `exit ${status}`}`);
    const report = JSON.parse(readFileSync(path.join(dir, 'jscpd-report.json'), 'utf8')) as {
      duplicates: { firstFile: ReportedSide; secondFile: ReportedSide }[];
    };
    const toStretch = ({ name, startLoc, endLoc: { position: end } }: ReportedSide): Stretch => {
      const source = sources[Number.parseInt(path.basename(name))]!;
      return { source, start: startLoc.position, end: source.code[end] === ';' ? end + 1 : end };
    };
    return report.duplicates.map(({ firstFile, secondFile }) => [toStretch(firstFile), toStretch(secondFile)]);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
