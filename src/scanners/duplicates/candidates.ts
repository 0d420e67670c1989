import { groupBy, memoize } from '../../model/collections.ts';
import type { Span } from '../../model/rule.ts';
import { contains } from '../../rules/syntax.ts';
import { expectManyFiles, parseCode, ParseFailure } from '../../workspace/facts/parse.ts';
import type { Lead, Source, Stretch } from './jscpd.ts';
import { outlineOf, type FunctionPiece, type Outline, type Piece, type Token } from './outline.ts';

/** A whole function, or a run of whole statements or JSX elements: something that could be moved. */
export interface Unit extends Span {
  source: Source;
  kind: 'function' | 'top-level function' | 'block';
  /** Its own name, or that of the function around it. */
  symbol: string | undefined;
  tokens: Token[];
  /** The tokens of the function around a block, before it and after it. */
  surroundings(): Token[];
}

const MANY_FILES = 10;

const overlaps = (a: Span, b: Span): boolean => a.start < b.end && b.start < a.end;

/** Properties, called names, attributes and strings: what renaming variables leaves alone. */
const FIXED_WORD = /\.\w+|\b\w+(?=[(=])|'[^'\n]*'|"[^"\n]*"/g;
const OPERATION = /[\w)\]>] ?\(|&&|\|\|| [-+*/?<>] |[=!]==?/g;

/** Most leads are import lists, tables and code that only has the same rhythm. They are not worth a parse. */
function isPromising([first, second]: Lead): boolean {
  const [a = '', b = ''] = [first, second].map(({ source, start, end }) => source.code.slice(start, end));
  if ((a.match(OPERATION)?.length ?? 0) < 3) return false;
  const words = [...new Set(a.match(FIXED_WORD))];
  const others = new Set(b.match(FIXED_WORD));
  return words.filter((word) => others.has(word)).length >= words.length * 0.6;
}

function readOutline(source: Source, stretches: readonly Stretch[]): Outline {
  try {
    const { body } = parseCode(source.file, source.text).program;
    return outlineOf(body, (node) => stretches.some((stretch) => overlaps(stretch, node)));
  } catch (error) {
    // The scan's own parse of the file reports these.
    if (!(error instanceof ParseFailure || error instanceof RangeError)) throw error;
    return { tokens: [], functions: [], rows: [] };
  }
}

/** The longest runs of neighbours that lie wholly inside a stretch, in the order of the text. */
function runsIn({ rows }: Outline, stretch: Stretch): Piece[][] {
  const runs = rows
    .filter((row) => row.length > 0 && row[0]!.start < stretch.end && stretch.start < row.at(-1)!.end)
    .map((row) => row.filter((piece) => contains(stretch, piece)))
    .filter((run) => run.length > 0)
    .toSorted((a, b) => a[0]!.start - b[0]!.start);
  let reached = 0;
  return runs.filter((run) => run[0]!.start >= reached && (reached = run.at(-1)!.end));
}

function zip<Item>(a: readonly Item[], b: readonly Item[]): [Item, Item][] {
  return a.length === b.length ? a.map((item, index) => [item, b[index]!]) : [];
}

/** Turns jscpd's stretches, which begin and end anywhere, into pairs of units that may be copies of each other. */
export function candidatePairs(leads: readonly Lead[]): [Unit, Unit][] {
  const promising = leads.filter(isPromising);
  const stretches = groupBy(promising.flat(), ({ source }) => source);
  if (stretches.size > MANY_FILES) expectManyFiles();
  const outline = memoize((source: Source) => readOutline(source, stretches.get(source)!));
  const known = new Map<Piece, Unit>();

  function toUnit(source: Source, { start, end, from, to }: Piece, kind: Unit['kind']): Unit {
    const { tokens, functions } = outline(source);
    // Inner functions come first.
    const around = functions.filter((piece) => contains(piece, { start, end }));
    const outer = around.findLast(({ name }) => name) ?? around[0] ?? { from, to };
    const surroundings = (): Token[] => [...tokens.slice(outer.from, from), ...tokens.slice(to, outer.to)];
    const symbol = around.find(({ name }) => name)?.name;
    return { source, start, end, kind, symbol, tokens: tokens.slice(from, to), surroundings };
  }

  function functionUnit(source: Source, piece: FunctionPiece): Unit {
    // A callback has no name to go by, and is as tied to the function around it as any block.
    const kind = piece.topLevel ? 'top-level function' : piece.name ? 'function' : 'block';
    if (!known.has(piece)) known.set(piece, toUnit(source, piece, kind));
    return known.get(piece)!;
  }

  function unitsAt(stretch: Stretch): { inside: Unit[]; around: Unit[]; blocks: Unit[] } {
    const { source } = stretch;
    const touched = outline(source).functions.filter(({ body }) => overlaps(body, stretch));
    const functions = (inside: boolean): Unit[] =>
      touched.filter(({ body }) => contains(stretch, body) === inside).map((piece) => functionUnit(source, piece));
    const isOneFunction = (run: Piece[]): boolean =>
      run.length === 1 && outline(source).tokens[run[0]!.from]!.startsWith('(Function');
    const blocks = runsIn(outline(source), stretch)
      .filter((run) => !isOneFunction(run))
      .map((run) => toUnit(source, { ...run[0]!, end: run.at(-1)!.end, to: run.at(-1)!.to }, 'block'));
    return { inside: functions(true), around: functions(false), blocks };
  }

  return promising
    .flatMap(([first, second]) => {
      const [a, b] = [unitsAt(first), unitsAt(second)];
      const around = a.around.flatMap((one) => b.around.map((other): [Unit, Unit] => [one, other]));
      return [...zip(a.inside, b.inside), ...around, ...zip(a.blocks, b.blocks)];
    })
    .filter(([a, b]) => a.source !== b.source || !overlaps(a, b));
}
