import type { Suppression } from '../../model/facts.ts';
import type { Span } from '../../model/rule.ts';
import type { Locate } from './positions.ts';

const MARK = /entropy-ignore/i;
const DIRECTIVE = /^[\s*/]*entropy-ignore(?![\w-])[\s:]*((?:[\w/*.-]+(?:\s*,\s*)?)*)\s*(?::|--|—)?\s*([^]*?)\s*$/i;
const TEXT_COMMENT = /(?<=^[ \t]*)(?:<!--(.*?)-->|(?:#|\/\/)(.*))/gm;

type CommentText = Span & { value: string };

function commentsInText(text: string): CommentText[] {
  // Blanked, not cut, to keep the offsets: a fenced block shows a suppression without making one.
  const outsideFences = text.replace(/^(`{3,})[^]*?^\1/gm, (block) => block.replace(/[^\n]/g, ' '));
  return [...outsideFences.matchAll(TEXT_COMMENT)].map((match) => ({
    start: match.index,
    end: match.index + match[0].length,
    value: match[1] ?? match[2]!,
  }));
}

/** Reads `entropy-ignore RULE: reason` comments. Without `comments`, the file is not code, and we find them ourselves. */
export function readSuppressions(text: string, locate: Locate, comments?: readonly CommentText[]): Suppression[] {
  if (!MARK.test(text)) return [];
  const all = comments ?? commentsInText(text);
  const ownLines = all.filter(({ start }) => text.slice(text.lastIndexOf('\n', start) + 1, start).trim() === '');
  const lastLineOf = new Map(ownLines.map(({ start, end }) => [locate(start).line, locate(end).line]));
  return all.flatMap(({ start, end, value }) => {
    const [, rules, reason = ''] = DIRECTIVE.exec(value) ?? [];
    if (rules === undefined) return [];
    // It reaches past further comments, so that suppressions can be stacked or stand above a doc comment.
    let through = locate(end).line + 1;
    while (lastLineOf.has(through)) through = lastLineOf.get(through)! + 1;
    return [
      {
        line: locate(start).line,
        through,
        rules: rules
          .toLowerCase()
          .split(/\s*,\s*/)
          .filter(Boolean),
        reason,
      },
    ];
  });
}
