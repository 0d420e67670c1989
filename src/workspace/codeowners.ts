import picomatch from 'picomatch';
import { memoize } from '../model/collections.ts';
import { readText, type Tree } from './tree.ts';

/** A file's owners as CODEOWNERS spells them: `@user`, `@org/team` or an e-mail address. */
export type OwnersOf = (file: string) => string[];

/** GitHub reads the first of these that exists. */
const LOCATIONS = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS'];

const OWNER = /^(@[\w.-]+(\/[\w.-]+)*|[^@\s]+@[^@\s]+)$/;

/** Patterns are those of .gitignore, except that only `*` and `?` are special and `docs/*` stops at one level. */
function matcherFor(pattern: string): (file: string) => boolean {
  const literal = pattern.replace(/\\(.)/g, '$1').replace(/[[\](){}!+@|"]/g, '\\$&');
  const bare = literal.replace(/^\.?\/|\/$/g, '');
  if (bare === '') return () => true;
  const glob = /\/./.test(literal) ? bare : `**/${bare}`;
  const itself = literal.endsWith('/') ? [] : [glob];
  const below = literal.endsWith('/*') ? [] : [`${glob}/**/*`];
  const matches = picomatch([...itself, ...below], { dot: true });
  return (file) => matches(file);
}

/** The last matching line decides, and one with no owner leaves its files unowned. */
export function parseCodeowners(text: string): OwnersOf {
  const spellings = new Map<string, string>();
  // Logins ignore letter case, so each owner keeps the spelling of its first mention.
  const spell = (owner: string): string => {
    const known = spellings.get(owner.toLowerCase()) ?? owner;
    spellings.set(owner.toLowerCase(), known);
    return known;
  };
  const entries = text.split(/\r\n?|\n/).flatMap((line) => {
    const [pattern, ...rest] = line.replace(/(^|\s)#.*/, '').match(/(?:\\.|\S)+/g) ?? [];
    const owners = rest.flatMap((word) => word.split(',')).filter(Boolean);
    // As on GitHub, a line that cannot be read is skipped.
    if (pattern === undefined || !owners.every((owner) => OWNER.test(owner))) return [];
    return [{ matches: matcherFor(pattern), owners: [...new Set(owners.map(spell))] }];
  });
  return memoize((file: string) => entries.findLast(({ matches }) => matches(file))?.owners ?? []);
}

export async function readCodeowners(tree: Tree): Promise<OwnersOf> {
  const location = LOCATIONS.find((file) => tree.files.has(file));
  return parseCodeowners((location && (await readText(tree, location))) ?? '');
}
