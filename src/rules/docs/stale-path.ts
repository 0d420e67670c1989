import { folderOf, foldersUp, joinPath, nameOf, spellingsOf } from '../../workspace/paths.ts';
import { maskSecrets } from '../exposure/credentials.ts';
import { allNotes } from '../notes.ts';
import type { Rule } from '../rule.ts';
import { describesToday, isHypothetical } from './documents.ts';
import { lineAround, readMarkdown } from './markdown.ts';
import { ignoredPaths, pathsIn, repairHint, type KnownPaths } from './paths.ts';

interface Mention {
  path: string;
  line: number;
  column: number;
  start: number;
}

/**
 * A folder, or a file of code or prose, below at least one other folder. A settings file or an output with such a
 * path is more often the reader's own.
 */
const PATH =
  /^((?:\.\/)?\w[\w.-]*\/(?:[\w.@-]+\/)*(?:[\w.-]+\.(?:[cm]?[jt]sx?|vue|svelte|astro|mdx?|sh|css|py|sql)|[\w-]+\/))(?::\d+(?:[-:]\d+)?)?$/;
const PLACEHOLDER =
  /(?:^|[/._-])(?:foo|bar|baz|x{1,3}|my|your|some|example|name|path|yyyy\w*|reports|dist|build|out(?:put)?|tmp)(?:[/._-]|$)|\.\.|[a-z]Name|\b(?:My|Your)[A-Z]|[A-Z]_[A-Z]+\.(?!md)/;

/** The folder from which a path was meant: the nearest one above the document that has its first part. */
function baseOf(paths: KnownPaths, file: string, path: string): string | undefined {
  const first = joinPath(path).split('/')[0]!;
  return foldersUp(folderOf(file)).find((folder) => paths.has(joinPath(folder, first)));
}

/** People also write a path from a package's folder, or with the extension that it has once compiled. */
function existsSomewhere(paths: KnownPaths, path: string): boolean {
  return spellingsOf(joinPath(path)).some((spelling) =>
    paths.named(nameOf(spelling)).some((found) => `/${found}`.endsWith(`/${spelling}`)),
  );
}

export const stalePath: Rule<Mention> = {
  id: 'docs/stale-path',
  severity: 'warning',
  summary: 'A path in backticks, in a folder of this repository, that does not exist.',
  reason:
    'An agent trusts the map that it is given, and makes the missing file anew. Exempt: code blocks, changelogs, ' +
    'plans and reports, placeholders, files that git ignores, and lines that speak of an example or of a file ' +
    'to create.',
  roles: ['doc'],
  needs: [ignoredPaths],
  read({ file, text, position, note }) {
    if (!describesToday(file)) return;
    const { prose, codeSpans } = readMarkdown(text);
    const seen = new Set<string>();
    for (const { text: code, start, end } of codeSpans) {
      const path = PATH.exec(code)?.[1];
      // The text of a link is left to docs/broken-link.
      if (!path || seen.has(path) || PLACEHOLDER.test(path) || prose.startsWith('`]', end)) continue;
      seen.add(path);
      if (isHypothetical(lineAround(prose, start)) || maskSecrets(path, text) !== path) continue;
      note({ path, ...position(start), start });
    }
  },
  conclude(context) {
    for (const { file, path, line, column, start } of allNotes(context)) {
      const paths = pathsIn(context);
      const base = baseOf(paths, file, path);
      if (base === undefined || existsSomewhere(paths, path)) continue;
      const target = joinPath(base, path);
      if (paths.isUnseen(target)) continue;
      context.report({
        file,
        line,
        column,
        symbol: path,
        message: `It names ${path}, which does not exist.`,
        fix: repairHint(paths, target),
        remedy: { kind: 'relink', target, start, end: start + path.length },
      });
    }
  },
};
