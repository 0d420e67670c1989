/** Reads Markdown for the `docs/` rules. markdown-it finds the blocks; its inline tokens have no positions. */
import type { MarkdownIt } from 'markdown-it';
import type { Span } from '../../model/rule.ts';
import { lazily } from '../../config/lazy.ts';

export interface Snippet extends Span {
  text: string;
}

export interface Markdown {
  /** The text with code blocks, front matter and comments blanked out, so that offsets still hold. */
  prose: string;
  headings: string[];
  codeSpans: Snippet[];
}

const markdownIt = lazily<(options: object) => MarkdownIt>('markdown-it');
let parser: MarkdownIt | undefined;

const FRONT_MATTER = /^\uFEFF?---\r?\n[^]*?\n---(?=\r?\n|$)/;
const COMMENT = /<!--[^]*?(?:-->|$)/g;
const CODE_SPAN = /(?<![`\\])(`{1,3})(?!`)((?:[^\n]|\n(?!\s*\n)){1,1000}?)(?<!`)\1(?!`)/g;

const blank = (text: string): string => text.replace(/[^\n]+/g, (line) => ' '.repeat(line.length));

export function isMarkdown(file: string): boolean {
  return /\.(?:md|mdx|mdc|markdown)$/i.test(file);
}

function parse(text: string): Markdown {
  if (!parser) {
    // Without HTML blocks, a fence is found inside <details> and MDX components too.
    parser = markdownIt()({ html: false });
    parser.core.ruler.enableOnly(['normalize', 'block']);
  }
  const body = text
    .replace(/\r(?!\n)/g, '\n')
    .replace(FRONT_MATTER, blank)
    .replace(/^\uFEFF/, ' ');
  const lines = body.split('\n');
  const tokens = parser.parse(body, {});
  for (const { type, map } of tokens) {
    if (!map || (type !== 'fence' && type !== 'code_block')) continue;
    for (let line = map[0]; line < map[1] && line < lines.length; line++) lines[line] = ' '.repeat(lines[line]!.length);
  }
  const prose = lines.join('\n').replace(COMMENT, blank);
  return {
    prose,
    headings: tokens.flatMap(({ type }, index) => (type === 'heading_open' ? tokens[index + 1]!.content : [])),
    codeSpans: [...prose.matchAll(CODE_SPAN)].map(({ 1: ticks = '', 2: code = '', index }) => {
      const start = index + ticks.length;
      return { text: code, start, end: start + code.length };
    }),
  };
}

let last: { text: string; markdown: Markdown } | undefined;

/** The rules read one file after another, so the last result is all that is worth keeping. */
export function readMarkdown(text: string): Markdown {
  if (last?.text !== text) last = { text, markdown: parse(text) };
  return last.markdown;
}

export function withoutCodeSpans({ prose, codeSpans }: Markdown): string {
  const parts = codeSpans.map(
    ({ start, end }, index) => prose.slice(codeSpans[index - 1]?.end ?? 0, start) + ' '.repeat(end - start),
  );
  return parts.join('') + prose.slice(codeSpans.at(-1)?.end ?? 0);
}

/** The line that holds an offset. */
export function lineAround(text: string, offset: number): string {
  const end = text.indexOf('\n', offset);
  const start = Math.max(text.lastIndexOf('\n', offset) + 1, offset - 500);
  return text.slice(start, Math.min(end < 0 ? text.length : end, offset + 500));
}
