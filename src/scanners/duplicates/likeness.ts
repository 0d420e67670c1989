import { distance } from 'fastest-levenshtein';
import { hashOf } from '../../model/hash.ts';
import type { Token } from './outline.ts';

export const isLocal = (token: Token): boolean => token.startsWith('$$');

/** Equal for two pieces of code exactly when one is the other with its own variables renamed. */
export function shapeOf(tokens: readonly Token[]): string {
  const numbers = new Map<Token, number>();
  const renamed = tokens.map((token) => {
    if (!isLocal(token)) return token;
    if (!numbers.has(token)) numbers.set(token, numbers.size);
    return numbers.get(token);
  });
  return hashOf(renamed.join(' '));
}

/** What the code says: its outside names, properties, literals and operations. Any two functions share the rest. */
export function wordsOf(tokens: readonly Token[]): Token[] {
  return tokens.filter((token) => token[0] !== '(' && token !== ')' && token !== '#""' && !isLocal(token));
}

interface Likeness {
  /** The share of words that are the same and in the same order. */
  similarity: number;
  /** The most names and values that one side has and the other lacks: roughly, the parameters that merging needs. */
  differences: number;
}

/** A name that is replaced throughout is one difference, however often it stands in the code. */
export function likenessOf(a: readonly Token[], b: readonly Token[]): Likeness {
  const [onlyA, onlyB] = [namesOnlyIn(a, b), namesOnlyIn(b, a)];
  const letters = new Map([...new Set([...a, ...b])].map((word, index) => [word, String.fromCharCode(index)]));
  const replaced = onlyA.length === onlyB.length ? onlyB : [];
  replaced.forEach((word, index) => letters.set(word, letters.get(onlyA[index]!)!));
  const spell = (words: readonly Token[]): string => words.map((word) => letters.get(word)).join('');
  const edits = distance(spell(a), spell(b)) + replaced.length;
  return { similarity: 1 - edits / Math.max(a.length, b.length), differences: Math.max(onlyA.length, onlyB.length) };
}

/** The names and values of `a` that `b` lacks. */
export function namesOnlyIn(a: readonly Token[], b: readonly Token[]): Token[] {
  const others = new Set(b);
  return [...new Set(a)].filter((word) => word[0] !== '!' && !others.has(word));
}
