// Takes statements and list items out of a text as a person would: with their comments, and leaving no gap.
import { ts } from 'ts-morph';

/** Comments that speak for the file or for a stretch of it, wherever they stand. */
const WIDER_THAN_NEXT =
  /^\/\/\/\s*<|^\/\*!|#(?:end)?region\b|@(?:license|preserve|file|fileoverview|overview|module|packageDocumentation|ts-nocheck|ts-check|flow|jsx\w*|typedef|callback|import|vitest-environment|jest-environment)\b|(?:eslint|oxlint|tslint)[-:](?:disable|enable)(?!-next-line|-line)|^\/\*\s*(?:eslint|global)\s|-ignore-(?:all|file|start|end)\b|\bignore (?:file|start|stop)\b/i;
const LICENCE =
  /copyright|©|\(c\) \d{4}|\bSPDX-|all rights reserved|licensed (?:under|to)|subject to the terms|\b(?:MIT|ISC|Apache|Public|BSD|[AL]?GPL)\b.*licen[sc]e|licen[sc]e(?::| file)/i;
const FOR_NEXT_LINE = /-next-line\b|@ts-(?:ignore|expect-error)\b|\b\w+-ignore\b|\bignore next\b/;
const BANNER = /[-=*#/─━═]{4,}|[-=─━═]{2,}.*[-=─━═]{2,}/;
const PLAIN_HEADING =
  /^\/\/\s*(?:\w+ )?(?:types|definitions|interfaces|constants|helpers|functions|utilities|utils|exports|schemas)\s*$/i;
const REST_OF_LINE = /^[ \t]*(?:\/\*(?:(?!\*\/).)*\*\/[ \t]*)?(?:\/\/.*)?(?:\r?\n|$)/;

/** A longer comment is a sentence about the next line, not the heading of several. */
const MAX_HEADING_WORDS = 6;

const lineStart = (text: string, at: number): number => (at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1);
const startsLine = (text: string, at: number): boolean => text.slice(lineStart(text, at), at).trim() === '';
const hasBlankLine = (gap: string): boolean => /\n\s*\n/.test(gap);
const cut = (text: string, start: number, end: number): string => text.slice(0, start) + text.slice(end);

/** The comments above a node in blocks that blank lines part, nearest first. The first block touches the node. */
function commentBlocks(text: string, node: ts.Node): ts.CommentRange[][] {
  const blocks: ts.CommentRange[][] = [[]];
  let next = node.getStart();
  for (const comment of (ts.getLeadingCommentRanges(text, node.pos) ?? []).toReversed()) {
    if (hasBlankLine(text.slice(comment.end, next))) blocks.push([]);
    blocks.at(-1)!.unshift(comment);
    next = comment.pos;
  }
  return blocks;
}

function mentions(comment: string, node: ts.Node): boolean {
  const named = ts.isVariableStatement(node) ? node.declarationList.declarations[0] : node;
  const name = (named as ts.NamedDeclaration).name?.getText();
  return name !== undefined && comment.split(/[^\w$]+/).includes(name);
}

/** Whether a comment above a one-line item is the heading of the lines that follow it, too. */
function headsGroup(comment: string, node: ts.Node, following: string): boolean {
  if (FOR_NEXT_LINE.test(comment) || mentions(comment, node)) return false;
  const isImport = ts.isImportDeclaration(node) || ts.isExportDeclaration(node);
  if (isImport && node.pos === 0) return true;
  const isAboutNode = !isImport && (comment.startsWith('/**') || comment.split(/\s+/).length > MAX_HEADING_WORDS);
  return !isAboutNode && !node.getText().includes('\n') && /^[ \t]*[^\s/})]/.test(following);
}

/** Where the comments that belong to a node alone begin. */
export function startWithComments(text: string, node: ts.Node, following = ''): number {
  let start = node.getStart();
  const block = commentBlocks(text, node)[0]!;
  // A licence in line comments runs on past the line that names it.
  const licence = block.findLast(({ pos, end }) => LICENCE.test(text.slice(pos, end)));
  for (const { pos, end, kind } of block.toReversed()) {
    const comment = text.slice(pos, end);
    if (pos === licence?.pos || (kind === licence?.kind && comment.startsWith('//'))) break;
    if (WIDER_THAN_NEXT.test(comment) || headsGroup(comment, node, following)) break;
    const isBanner = comment.startsWith('//') && BANNER.test(comment.slice(2));
    if (isBanner || PLAIN_HEADING.test(comment)) break;
    start = pos;
    // A second documentation comment is about something else.
    if (comment.startsWith('/**') && /\*\/\s*$/.test(text.slice(node.pos, pos)) && node.pos === 0) break;
  }
  return start;
}

/** Where the heading of a section begins, when the node is all that the section holds. */
function emptiedHeading(text: string, node: ts.Node, start: number, following: string): number | undefined {
  const block = commentBlocks(text, node)
    .map((comments) => comments.filter(({ pos }) => pos < start))
    .find((comments) => comments.length > 0);
  if (!block || node.pos === 0) return undefined;
  const heading = text.slice(block[0]!.pos, block.at(-1)!.end);
  const isHeading = (lines: string): boolean => /^\/[/*]/.test(lines) && BANNER.test(lines.slice(2));
  const next = /^\s*(.*\n?.*)/.exec(following)![1]!;
  const isSmall = !heading.includes('\n') && /^\/\/[\w ]+$/.test(heading);
  const isWider = WIDER_THAN_NEXT.test(heading) || LICENCE.test(heading);
  const endsSection =
    next === '' ||
    isHeading(next) ||
    (isSmall && /^\/\/[\w ]+\r?\n\r?$/.test(next)) ||
    PLAIN_HEADING.test(next.split('\n')[0]!);
  return (isHeading(heading) || isSmall) && endsSection && !isWider ? block[0]!.pos : undefined;
}

/** Cuts whole lines, and one of the two blank stretches that would meet. */
function cutLines(text: string, start: number, end: number): string {
  const [head, tail] = [text.slice(0, start), text.slice(end)];
  const blankAfter = /^(?:[ \t]*\r?\n)*/.exec(tail)![0].length;
  const lastText = head.trimEnd().length;
  const headEnd = lastText === 0 ? 0 : head.indexOf('\n', lastText) + 1;
  if (/^\s*(?:$|\})/.test(tail)) return head.slice(0, headEnd) + tail.slice(blankAfter);
  const opens = lastText === 0 || head[lastText - 1] === '{';
  return head + (opens || headEnd < head.length ? tail.slice(blankAfter) : tail);
}

/** Cuts from the node's start to `end`, which is past its comma if it has one. */
function cutNode(text: string, node: ts.Node, end: number): string {
  const rest = REST_OF_LINE.exec(text.slice(end))?.[0];
  const following = text.slice(end + (rest?.length ?? 0));
  const start = startWithComments(text, node, following);
  if (rest !== undefined && startsLine(text, start)) {
    const first = emptiedHeading(text, node, start, following) ?? start;
    return cutLines(text, lineStart(text, first), end + rest.length);
  }
  if (rest === undefined) return cut(text, node.getStart(), end + /^[ \t]*/.exec(following)![0].length);
  return cut(text, text.slice(0, start).trimEnd().length, end);
}

function cutListItem(text: string, node: ts.Node): string {
  const comma = /^(?:\s|\/\*.*?\*\/|\/\/.*\n)*,/.exec(text.slice(node.end))?.[0];
  // The next declarator moves up beside the keyword.
  const isFirstDeclarator = ts.isVariableDeclaration(node) && text[node.pos - 1] !== ',';
  const gap = comma && isFirstDeclarator && /^\s*(?=[^\s/])/.exec(text.slice(node.end + comma.length))?.[0];
  if (gap) return cut(text, node.getStart(), node.end + comma.length + gap.length);
  if (comma) return cutNode(text, node, node.end + comma.length);
  // The last item, with no comma of its own: the one before it goes instead.
  const earlier = node.pos - 1;
  if (text[earlier] !== ',') return cutNode(text, node, node.end);
  const endsLine = REST_OF_LINE.test(text.slice(node.end));
  if (!endsLine || !startsLine(text, node.getStart())) return cut(text, earlier, node.end);
  return cut(cutNode(text, node, node.end), earlier, node.pos);
}

/** In code with no semicolons, a statement that opens with a bracket must not come to follow an unclosed one. */
function cutStatement(text: string, node: ts.Node): string {
  const next = /^(?:\s+|\/\/.*|\/\*(?:(?!\*\/)[^])*\*\/)*/.exec(text.slice(node.end))![0].length + node.end;
  if (!/[([`+/<-]/.test(text[next] ?? '')) return cutNode(text, node, node.end);
  // The parser gives the guard in `;[1].map(…)` to the statement before it.
  const isGuarded = text[node.end - 1] === ';' && startsLine(text, node.end - 1);
  if (isGuarded) return cutNode(text, node, node.getChildren().at(-2)!.end);
  const needsGuard = node.pos > 0 && text[node.pos - 1] !== ';';
  return cutNode(needsGuard ? `${text.slice(0, next)};${text.slice(next)}` : text, node, node.end);
}

/** Removes top-level statements and items of comma-separated lists. Going from last to first keeps offsets true. */
export function withoutNodes(text: string, nodes: Iterable<ts.Node>): string {
  let result = text;
  for (const node of [...new Set(nodes)].toSorted((a, b) => b.pos - a.pos)) {
    result = ts.isSourceFile(node.parent) ? cutStatement(result, node) : cutListItem(result, node);
  }
  return result;
}
