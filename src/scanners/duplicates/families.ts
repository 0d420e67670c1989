import type { DuplicateSettings } from '../../config/duplicates.ts';
import { append, memoize } from '../../model/collections.ts';
import type { Place } from '../../model/finding.ts';
import { locator } from '../../workspace/facts/positions.ts';
import type { Source } from './jscpd.ts';
import type { Unit } from './candidates.ts';
import { isLocal, likenessOf, namesOnlyIn, shapeOf, wordsOf } from './likeness.ts';
import type { Token } from './outline.ts';

export interface Copy extends Place {
  endLine: number;
  kind: Unit['kind'];
  /** Lines that are neither blank nor comment. */
  codeLines: number;
  /** The same for exact and renamed copies. */
  shape: string;
  /** The variables that it takes from its module, or from the globals. */
  outside: string[];
}

export interface Family {
  copies: Copy[];
  /** Set for near copies: the lowest likeness to the first, and the outside names and properties that vary. */
  near?: { similarity: number; names: string[]; values: number };
}

interface Weighed {
  copy: Copy;
  words: Token[];
}

/** Each name or value that differs is one more parameter of the merged code, which shared logic must pay for. */
const MAX_DIFFERENCES = 5;

/**
 * The least size, in multiples of `minLines`. A top-level function costs only an import; the others need a new
 * function, and near copies need parameters too.
 */
const SIZES = {
  'top-level function': { same: 1, near: 1.5 },
  function: { same: 1.6, near: 2.4 },
  block: { same: 2, near: 5 },
};

const operationsIn = (words: readonly Token[]): number => words.filter((word) => word[0] === '!').length;

function codeLinesOf({ source, start, end }: Unit): number {
  return source.code.slice(start, end).match(/^[ \t]*(?!\/\/|\/?\*|\{\/\*)\S/gm)?.length ?? 0;
}

/** What ties a block to its function: each shared variable must be passed in or out, and a jump must be relayed. */
function tiesOf({ tokens, surroundings }: Unit): number {
  const outside = new Set(surroundings());
  const shared = new Set(tokens.filter((token) => isLocal(token) && outside.has(token)));
  const jumps = tokens.includes('(ContinueStatement') && !tokens.some((token) => /^!(For|While|DoWhile)/.test(token));
  return shared.size + (jumps ? 3 : 0);
}

/** Whether merging would repay the trouble. Tables and wiring have many words and few operations. */
function isSubstantial(unit: Unit, near: boolean, { minLines }: DuplicateSettings): boolean {
  const size = minLines * SIZES[unit.kind][near ? 'near' : 'same'];
  const lines = codeLinesOf(unit);
  if (lines < size) return false;
  const words = wordsOf(unit.tokens);
  const operations = operationsIn(words);
  if (words.length < size * 2.5 || operations < Math.max(size * 0.6, words.length / 6)) return false;
  return unit.kind !== 'block' || lines >= tiesOf(unit) * 2;
}

/** Groups the pairs that hold up: copies of one shape, and around each shape those that are near it. */
export function findFamilies(pairs: readonly [Unit, Unit][], settings: DuplicateSettings): Family[] {
  const locatorOf = memoize(({ text }: Source) => locator(text));
  const weighed = memoize((unit: Unit): Weighed => {
    const { source, start, end, kind, symbol, tokens } = unit;
    const [line = 1, endLine = 1] = [start, end].map((offset) => locatorOf(source)(offset).line);
    const copy = { file: source.file, line, endLine, symbol, kind, codeLines: codeLinesOf(unit) };
    const words = wordsOf(tokens);
    const outside = [...new Set(words.filter((word) => word[0] === '$'))].map((word) => word.slice(1));
    return { copy: { ...copy, shape: shapeOf(tokens), outside }, words };
  });
  const worthMerging = memoize((unit: Unit) => isSubstantial(unit, false, settings));
  const worthParameters = memoize((unit: Unit) => isSubstantial(unit, true, settings));
  const byShape = new Map<string, Map<string, Weighed>>();
  const neighbours = new Map<string, string[]>();
  const add = (unit: Weighed): void => {
    const { shape, file, line } = unit.copy;
    byShape.set(shape, (byShape.get(shape) ?? new Map()).set(`${file}:${line}`, unit));
  };
  const isNear = (a: Weighed, b: Weighed): boolean => {
    const { similarity, differences } = likenessOf(a.words, b.words);
    return (
      similarity >= settings.similarity &&
      differences <= MAX_DIFFERENCES &&
      operationsIn(a.words) >= 8 + 2 * differences
    );
  };

  for (const pair of pairs) {
    const [shorter = 0, longer = 0] = pair.map(({ tokens }) => tokens.length).toSorted((a, b) => a - b);
    if (shorter < longer * 0.7 || !pair.some(worthMerging)) continue;
    const [a, b] = [weighed(pair[0]), weighed(pair[1])];
    const same = a.copy.shape === b.copy.shape;
    if (!same && !(pair.every(worthParameters) && isNear(a, b))) continue;
    add(a);
    add(b);
    if (same) continue;
    append(neighbours, a.copy.shape, b.copy.shape);
    append(neighbours, b.copy.shape, a.copy.shape);
  }

  const unitsOf = (shape: string): Weighed[] => [...byShape.get(shape)!.values()];
  const clones = [...byShape.keys()].map((shape) => ({ copies: unitsOf(shape).map(({ copy }) => copy) }));
  const similar = [...neighbours].map(([shape, others]) => nearFamily([shape, ...new Set(others)].map(unitsOf)));
  return [...clones.filter(({ copies }) => copies.length > 1), ...similar];
}

/** Literals are only counted: one of them could be a secret. */
function nearFamily(shapes: Weighed[][]): Family {
  const units = shapes.map(([first]) => first!);
  const { words } = units[0]!;
  const differing = units.flatMap((unit) => [...namesOnlyIn(words, unit.words), ...namesOnlyIn(unit.words, words)]);
  const distinct = [...new Set(differing)];
  const names = distinct.filter((word) => word[0] !== '#').map((word) => word.slice(1));
  const similarity = units.reduce((least, unit) => Math.min(least, likenessOf(words, unit.words).similarity), 1);
  return {
    copies: shapes.flat().map(({ copy }) => copy),
    near: { similarity, names, values: distinct.length - names.length },
  };
}
