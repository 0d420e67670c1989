import { unescape } from 'node:querystring';
import type { TextContext } from '../../model/rule.ts';
import { folderOf, joinPath } from '../../workspace/paths.ts';
import { maskSecrets } from '../exposure/credentials.ts';
import { allNotes } from '../notes.ts';
import type { ProjectContext, Rule } from '../rule.ts';
import { isLivingDocument } from './documents.ts';
import { isMarkdown, lineAround, readMarkdown, withoutCodeSpans, type Markdown } from './markdown.ts';
import { ignoredPaths, pathsIn, repairHint, type KnownPaths } from './paths.ts';
import { isInSite, isSiteRoute } from './sites.ts';

interface Link {
  /** Decoded, and empty for a link within the page. */
  path: string;
  anchor: string;
  line: number;
  column: number;
  /** The range of the path as it is written. */
  start: number;
  end: number;
}

interface Page {
  links: Link[];
  anchors: string[];
}

const DESTINATIONS = [
  /(?<!\\)\]\(\s*(?:<([^<>\n]+)>|((?:[^\s()]|\([^\s()]*\))+))(?=\s*\)|\s+["'(])/dg,
  /^ {0,3}\[(?!\^)[^\]\n]+\]:[ \t]*(?:<([^<>\n]+)>|([^\s;]*[./#][^\s;]+))(?=[ \t]*\r?$|[ \t]+["'(])/dgm,
  /<(?:a|img|source|video)\s[^<>]{0,500}?(?<=\s)(?:href|src)=(?:"([^"\n]+)"|'([^'\n]+)')/dg,
];
const EXTERNAL = /^(?:[a-z][\w+.-]*:|\/\/|www\.|@|~|\?)/i;
const PLACEHOLDER = /[{}<>$*|]|\.\.\.|…|path\/to\/|^(?:url|link|path|href|todo|tbd)$|(?:^|[_-])(?:url|link)(?:[_-]|$)/i;
const EXPLICIT_ANCHOR = /\b(?:id|name)=["']?([^"'\s>]+)|\{:? ?#([^\s}]+)/g;

/** Renderers differ in what they do with spaces and signs, so only letters and digits are compared. */
function anchorKey(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

function anchorsOf({ prose, headings }: Markdown): string[] {
  const htmlHeadings = [...prose.matchAll(/<h[1-6][^<>]*>(.{1,500}?)<\/h/g)].map((match) => match[1]!);
  const explicit = [...prose.matchAll(EXPLICIT_ANCHOR)].map((match) => anchorKey(match[1] ?? match[2]!));
  const times = new Map<string, number>();
  const implicit = [...headings, ...htmlHeadings].flatMap((heading) => {
    const shown = heading.replace(
      /(`[^`]*`)|!\[[^\]]*\]\([^)]*\)|\]\([^)]*\)|\]\[[^\]]*\]|<\/?[a-z][^<>]*>|&\w+;|\{#[^}]*\}/g,
      '$1',
    );
    const key = anchorKey(shown);
    times.set(key, (times.get(key) ?? -1) + 1);
    return times.get(key) ? key + times.get(key) : key;
  });
  return [...implicit, ...explicit];
}

function linksOf({ position, text }: TextContext, markdown: Markdown): Link[] {
  // The badges of all-contributors link to anchors that never exist.
  const prose = withoutCodeSpans(markdown).replace(/<a href="#\w+-[\w-]+" title=/g, (tag) => ' '.repeat(tag.length));
  return DESTINATIONS.flatMap((pattern) => [...prose.matchAll(pattern)]).flatMap((match) => {
    const written = match[1] ?? match[2]!;
    if (EXTERNAL.test(written) || PLACEHOLDER.test(written) || maskSecrets(written, text) !== written) return [];
    const [start] = match.indices![1] ?? match.indices![2]!;
    if (/^\W*example:|\be\.g\.|\\`/i.test(lineAround(prose, start))) return [];
    const [, path = '', anchor = ''] = /^([^#?]*)(?:\?[^#]*)?(?:#(.*))?$/.exec(written) ?? [];
    const decoded = unescape(path.replace(/\\([ ()_[\]])/g, '$1'));
    return [{ path: decoded, anchor: unescape(anchor), ...position(start), start, end: start + path.length }];
  });
}

function isMissing(paths: KnownPaths, file: string, path: string, target: string): boolean {
  // A wiki leaves the extension out.
  return !paths.has(target) && !paths.has(`${target}.md`) && !isSiteRoute(paths, file, path) && !paths.isUnseen(target);
}

function targetOf(paths: KnownPaths, file: string, path: string): string {
  if (path === '') return file;
  const beside = joinPath(path.startsWith('/') ? '' : folderOf(file), path);
  // Agents read the links in their rule files from the root.
  const isFromRoot =
    file.startsWith('.') && !paths.has(beside) && /^\.?\w/.test(path) && paths.has(path.split('/')[0]!);
  return isFromRoot ? joinPath(path) : beside;
}

function checkLink(context: ProjectContext<Page>, file: string, link: Link): void {
  const { path, anchor, line, column, start, end } = link;
  const paths = pathsIn(context);
  const target = targetOf(paths, file, path);
  if (isMissing(paths, file, path, target)) {
    const message = `The link to ${path} is dead: there is no ${target}.`;
    const fix = repairHint(paths, target, file);
    context.report({ file, line, column, symbol: path, message, fix, remedy: { kind: 'relink', target, start, end } });
    return;
  }
  const anchors = context.notes.get(target)?.[0]?.anchors;
  const key = anchorKey(anchor.replace(/^user-content-/, ''));
  if (!anchors || /^(?:top|readme|l\d+(?:l\d+)?|)$/.test(key) || anchors.includes(key) || target.endsWith('.mdx'))
    return;
  // A site's build may add headings to a page.
  if (isInSite(paths, target)) return;
  context.report({
    file,
    line,
    column,
    symbol: `${path}#${anchor}`,
    message: `The link to ${path}#${anchor} is dead: ${target} has no such heading.`,
    fix: `Point it at a heading that ${target} has, or remove the link.`,
  });
}

export const brokenLink: Rule<Page> = {
  id: 'docs/broken-link',
  severity: 'warning',
  summary: 'A relative link in Markdown to a file or a heading that does not exist.',
  reason:
    'An agent that is sent to a missing page goes on without it. Exempt: code, the routes of a documentation site, ' +
    'changelogs, templates, placeholders and files that git ignores.',
  roles: ['doc'],
  needs: [ignoredPaths],
  read(context) {
    if (!isMarkdown(context.file)) return;
    const markdown = readMarkdown(context.text);
    const links = isLivingDocument(context.file) ? linksOf(context, markdown) : [];
    context.note({ links, anchors: anchorsOf(markdown) });
  },
  conclude(context) {
    for (const { file, links } of allNotes(context)) for (const link of links) checkLink(context, file, link);
  },
};
