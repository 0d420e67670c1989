import { append, compareText, sum } from '../../model/collections.ts';
import type { Copy, Family } from './families.ts';

export function isWholeFunctions({ copies, near }: Family): boolean {
  return !near && copies.every(({ kind }) => kind === 'top-level function');
}

/** All but the longest copy go. A line stays behind for each call, though not for a function that is imported. */
export function linesSaved(family: Family): number {
  const sizes = family.copies.map(({ codeLines }) => codeLines).toSorted((a, b) => b - a);
  return sum(sizes.slice(1)) - (isWholeFunctions(family) ? 0 : sizes.length);
}

/** In lines. A function is a better thing to name than the statement that holds it. */
const FUNCTION_BONUS = 3;

const byPlace = (a: Copy, b: Copy): number => compareText(a.file, b.file) || a.line - b.line;
const overlap = (a: Copy, b: Copy): boolean => a.file === b.file && a.line < b.endLine && b.line < a.endLine;

/** Of the copies of repeating code, which overlap one another, keeps every other one. */
function apart(copies: readonly Copy[]): Copy[] {
  const kept: Copy[] = [];
  for (const copy of copies.toSorted(byPlace)) if (!kept.length || !overlap(kept.at(-1)!, copy)) kept.push(copy);
  return kept;
}

/**
 * The same lines turn up as a function, as its body and inside the function around it. Each is reported once: as
 * whole functions if possible, which we can merge, and otherwise in the family that saves the most.
 */
export function selectFamilies(candidates: readonly Family[]): Family[] {
  const worth = (family: Family): number =>
    linesSaved(family) * (family.near ? 0.7 : 1) + (family.copies[0]!.kind === 'block' ? 0 : FUNCTION_BONUS);
  const ordered = candidates
    .map((family) => ({ ...family, copies: apart(family.copies) }))
    .filter(({ copies }) => copies.length > 1)
    .toSorted(
      (a, b) =>
        Number(isWholeFunctions(b)) - Number(isWholeFunctions(a)) ||
        worth(b) - worth(a) ||
        byPlace(a.copies[0]!, b.copies[0]!),
    );
  const taken = new Map<string, Copy[]>();
  const isTaken = (copy: Copy): boolean => taken.get(copy.file)?.some((other) => overlap(copy, other)) ?? false;
  return ordered.flatMap((family) => {
    // One copy that is already reported may stay, as the original of those that are not.
    const original = family.copies.find(isTaken);
    const copies = family.copies.filter((copy) => copy === original || !isTaken(copy));
    if (copies.length < 2) return [];
    for (const copy of copies) append(taken, copy.file, copy);
    return [{ ...family, copies }];
  });
}
