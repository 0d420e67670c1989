const MAX_CHARACTERS = 300_000;
const MAX_LEVELS = 400;

/** Each link of a chain such as `a + b + …`, `a ? b : c ? …` or `a.b().c()…` is one more level of the tree. */
const LINKS = /[-+*/%=<>!~?&|^.(`]|\b(typeof|void|await|new|yield|keyof|as)\b/g;

/**
 * Whether code is far too shallow to overflow the parser's stack, which would kill the process. Such code can be
 * parsed where we are, without the wait for a child process.
 */
export function isShallow(text: string): boolean {
  if (text.length > MAX_CHARACTERS || text.split('else').length > MAX_LEVELS) return false;
  const longStretches = text.split(/[;,}]/).filter(({ length }) => length > MAX_LEVELS);
  if (longStretches.some((stretch) => (stretch.match(LINKS)?.length ?? 0) > MAX_LEVELS)) return false;
  let depth = 0;
  for (const bracket of text.replace(/[^()[\]{}]+/g, '')) {
    depth = '([{'.includes(bracket) ? depth + 1 : Math.max(depth - 1, 0);
    if (depth > MAX_LEVELS) return false;
  }
  return true;
}
