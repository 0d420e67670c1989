import type { SgNode } from '@ast-grep/napi';
import type { HouseRule } from '../../config/house-rules.ts';
import { astGrep, matcherOf, type Pattern } from '../../config/patterns.ts';
import type { HouseContext, HouseReport } from '../../model/rule.ts';
import { splitComponent } from '../../workspace/facts/component.ts';

export const VARIABLE = /\$(?:\$\$)?([A-Z_][A-Z\d_]*)/g;

/** Parsing again for ast-grep is slow, so it is done only for a file that has the words of some pattern. */
function mayMatch(pattern: Pattern, text: string): boolean {
  const wordsOf = (one: string): string[] => one.replace(VARIABLE, ' ').match(/\w+/g) ?? [];
  return !Array.isArray(pattern) || pattern.some((one) => wordsOf(one).every((word) => text.includes(word)));
}

let last: { program: unknown; root: SgNode } | undefined;

/** One parse serves all the patterns that a file meets. */
function rootOf({ file, text, program }: HouseContext): SgNode {
  if (!last || last.program !== program) {
    const code = /\.(?:vue|svelte|astro)$/.test(file) ? splitComponent(file, text).script : text;
    const language = /\.[cm]?jsx?$|\.tsx$/.test(file) ? 'Tsx' : 'TypeScript';
    last = { program, root: astGrep().parse(language, code).root() };
  }
  return last.root;
}

/** ast-grep takes a string's quotes literally, and nobody means that. */
function inBothQuotes(pattern: Pattern): Pattern {
  if (!Array.isArray(pattern)) return pattern;
  const swapped = pattern.map((one) => one.replace(/['"]/g, (quote) => (quote === '"' ? "'" : '"')));
  return [...new Set([...pattern, ...swapped])];
}

function valuesOf(match: SgNode, pattern: Pattern, text: string): Record<string, string> {
  const values: Record<string, string> = { MATCH: match.text() };
  for (const [, name = ''] of JSON.stringify(pattern).matchAll(VARIABLE)) {
    const one = match.getMatch(name);
    const nodes = one ? [one] : match.getMultipleMatches(name);
    values[name] = nodes[0] ? text.slice(nodes[0].range().start.index, nodes.at(-1)!.range().end.index) : '';
  }
  return values;
}

export function findPattern(context: HouseContext, pattern: Pattern, { where, rewrite }: HouseRule): HouseReport[] {
  if (!mayMatch(pattern, context.text)) return [];
  const conditions = Object.entries(where ?? {}).map(([name, { source, flags }]) => ({
    name: name.replace(/^\$+/, ''),
    expression: new RegExp(source, flags),
  }));
  return rootOf(context)
    .findAll(matcherOf(inBothQuotes(pattern)))
    .flatMap((match) => {
      const values = valuesOf(match, pattern, context.text);
      if (!conditions.every(({ name, expression }) => expression.test(values[name] ?? ''))) return [];
      const { start, end } = match.range();
      const filled = rewrite?.replace(VARIABLE, (_, name: string) => values[name] ?? '');
      return [{ at: { start: start.index, end: end.index }, values, rewrite: filled }];
    });
}
