import { groupBy } from '../model/collections.ts';
import type { AddedSuppression } from '../model/gate.ts';
import { roleByContent, roleByPath } from '../workspace/roles.ts';
import { readTexts, type Tree } from '../workspace/tree.ts';

const RULES = String.raw`(?:[ \t]+[\w@/*.-]+(?:,[ \t]*[\w@/*.-]+)*)?`;

/** Comments that silence us, the compiler, a linter, a clone finder or a coverage tool. */
const DIRECTIVE = new RegExp(
  String.raw`(?:\/\/|\/\*|<!--|#|^[ \t]*\*)[ \t*/]{0,40}(` +
    [
      `(?:entropy-ignore|(?:es|ox|style)lint-disable[\\w-]*|biome-ignore[\\w-]*|deno-lint-ignore[\\w-]*)${RULES}`,
      '@ts-(?:ignore|expect-error|nocheck)',
      '(?:istanbul|[cv]8) ignore',
      'node:coverage (?:disable|ignore)',
      'jscpd:ignore-start',
      'nosemgrep|NOSONAR|secretlint-disable',
    ].join('|') +
    ')',
  'gim',
);

/** `context` is the line and the next one, which tell like directives of one file apart. */
type Placed = AddedSuppression & { context: string };

async function suppressionsIn(tree: Tree, files: readonly string[]): Promise<Placed[]> {
  return [...(await readTexts(tree, files))].flatMap(([file, text]) => {
    // A generated file gets no findings, so a header that says so silences them all.
    if (roleByContent(file, text) === 'generated') {
      return roleByPath(file) === 'generated'
        ? []
        : [{ file, line: 1, directive: 'a file marked as generated', context: text }];
    }
    if (text.search(DIRECTIVE) < 0 || text.includes('\0')) return [];
    // In prose, any other kind of comment is part of an example.
    const counts = (comment: string): boolean => roleByPath(file) !== 'doc' || comment.startsWith('<!--');
    return text.split(/\r?\n/).flatMap((content, index, lines) =>
      [...content.matchAll(DIRECTIVE)]
        .filter(([comment]) => counts(comment))
        .map((match) => ({
          file,
          line: index + 1,
          directive: match[1]!.replace(/\s+/g, ' ').replace(/ --.*/, ''),
          context: `${content.trim()}\n${lines[index + 1]?.trim()}`,
        })),
    );
  });
}

/** The suppressions in `files` that `before` did not have, there or in code that has moved. */
export async function findAddedSuppressions(
  before: Tree,
  after: Tree,
  files: readonly string[],
): Promise<AddedSuppression[]> {
  let [old, now] = await Promise.all([suppressionsIn(before, files), suppressionsIn(after, files)]);
  for (const keyOf of [(one: Placed) => one.context, (one: Placed) => `${one.file}\0${one.directive}`]) {
    const known = groupBy(old, keyOf);
    now = now.filter((one) => !known.get(keyOf(one))?.pop());
    old = [...known.values()].flat();
  }
  return now.map(({ file, line, directive }) => ({ file, line, directive }));
}
