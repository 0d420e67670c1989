import type { Size } from '../../model/facts.ts';
import type { ParsedFile, Visitor } from '../../model/rule.ts';

/** Fills in `size` during the walk. */
export function measureSize({ text, position }: ParsedFile, size: Size): Visitor {
  size.lines = position(text.trimEnd().length).line;
  return {};
}
