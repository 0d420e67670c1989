import type { Comment } from 'oxc-parser';
import type { CodeContext, Span } from '../model/rule.ts';

const DIRECTIVE =
  /^\W*(?:(?:eslint|oxlint|tslint|biome|prettier|deno-lint)[-:](?:disable|enable|ignore)|(?:istanbul|[cv]8) ignore)/;

/** What a comment tells a reader. Of a directive to a tool that is only its reason, if it gives one. */
function proseOf(comment: Comment): string {
  // Our own suppression accepts a finding. As an explanation it would remove the finding, and its debt too.
  if (/^\W*entropy-ignore/i.test(comment.value)) return '';
  const words = DIRECTIVE.test(comment.value) ? /(?:\s--|:\s)(.*)/s.exec(comment.value)?.[1] : comment.value;
  const prose = (words ?? '').replace(/^[\s*/]*(?:@ts-[\w-]+)?/, '').trim();
  return /\p{L}{2}/u.test(prose) ? prose : '';
}

/** The index of the first comment that ends after `offset`. */
function indexAfter(comments: readonly Comment[], offset: number): number {
  let low = 0;
  for (let high = comments.length; low < high;) {
    const middle = (low + high) >> 1;
    if (comments[middle]!.end > offset) high = middle;
    else low = middle + 1;
  }
  return low;
}

export function commentsIn({ comments }: CodeContext, { start, end }: Span): Comment[] {
  return comments.slice(indexAfter(comments, start), indexAfter(comments, end));
}

function joined(comments: readonly Comment[]): string {
  return comments.map(proseOf).filter(Boolean).join('\n');
}

export function proseIn(context: CodeContext, span: Span): string {
  return joined(commentsIn(context, span));
}

/** The comments on the lines of `span`, its last line's end included. */
export function proseBeside(context: CodeContext, span: Span): string {
  const lineEnd = context.text.indexOf('\n', span.end);
  const start = context.text.lastIndexOf('\n', span.start) + 1;
  return proseIn(context, { start, end: lineEnd < 0 ? context.text.length : lineEnd });
}

/** The comments that stand directly above the line on which `span` starts. */
export function proseAbove({ comments, text }: CodeContext, span: Span): string {
  let top = text.lastIndexOf('\n', span.start) + 1;
  const last = indexAfter(comments, top);
  let first = last;
  for (; first > 0; first--) {
    const { start, end } = comments[first - 1]!;
    const alone = /^[\s{]*$/.test(text.slice(text.lastIndexOf('\n', start) + 1, start));
    if (!alone || top - end > 200 || !/^\}?[ \t\r]*\n[ \t]*$/.test(text.slice(end, top))) break;
    top = start;
  }
  return joined(comments.slice(first, last));
}

export function proseAround(context: CodeContext, span: Span): string {
  return `${proseAbove(context, span)}\n${proseBeside(context, span)}`.trim();
}
