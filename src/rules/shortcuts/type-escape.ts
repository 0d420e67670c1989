import type { Comment, TSAsExpression, TSTypeAssertion } from 'oxc-parser';
import type { CodeContext, Span, Visitor } from '../../model/rule.ts';
import { textOf } from '../../workspace/facts/syntax.ts';
import { proseAround } from '../comments.ts';
import { isMock } from '../places.ts';
import type { Rule } from '../rule.ts';
import { functionName } from '../syntax.ts';

const TS_SWITCH = /^[\s*/]*(@ts-(?:ignore|nocheck))\b/;
const BLANKET_DISABLE = /^\s*((?:es|ox)lint-disable(?:-next-line|-line)?|tslint:disable(?:-next-line|-line)?)\s*$/;
const OR_EXPLAIN = 'If there is no other way, say why in a comment above it.';

function visit(context: CodeContext): Visitor {
  if (isMock(context.file)) return {};
  const reportedLines = new Set<number>();
  const report = (at: Span, message: string, fix: string): void => {
    const { line } = context.position(at.start);
    if (reportedLines.has(line)) return;
    reportedLines.add(line);
    context.report({ at, symbol: functionName(context.ancestors), message, fix: `${fix} ${OR_EXPLAIN}` });
  };

  function checkCast(node: TSAsExpression | TSTypeAssertion): void {
    const { expression: inner, typeAnnotation: type } = node;
    const isCast = inner.type === 'TSAsExpression' || inner.type === 'TSTypeAssertion';
    const isDouble = isCast && /^TS(?:Unknown|Any|Never)Keyword$/.test(inner.typeAnnotation.type);
    const isAny = (type.type === 'TSArrayType' ? type.elementType : type).type === 'TSAnyKeyword';
    // React's types have no place for a CSS variable.
    if (textOf(inner)?.startsWith('--')) return;
    if ((!isDouble && !isAny) || proseAround(context, node) || proseAround(context, type)) return;
    const message = isDouble
      ? 'This double cast lets any value pass as the type.'
      : 'This cast to any switches type checking off for the value.';
    report(type, message, 'Correct the type where it is declared, or narrow the value with a check.');
  }

  function checkComment(comment: Comment): void {
    const silenced = TS_SWITCH.exec(comment.value)?.[1];
    const blanket = BLANKET_DISABLE.exec(comment.value)?.[1];
    if ((!silenced && !blanket) || proseAround(context, comment)) return;
    if (silenced)
      report(comment, `${silenced} hides type errors and gives no reason.`, 'Fix the errors and delete it.');
    else
      report(
        comment,
        `${blanket} silences every lint rule and gives no reason.`,
        'Fix the code, or name the one rule.',
      );
  }

  return {
    Program: () => context.comments.forEach(checkComment),
    TSAsExpression: checkCast,
    TSTypeAssertion: checkCast,
  };
}

export const typeEscape: Rule = {
  id: 'shortcuts/type-escape',
  severity: 'warning',
  summary: '`as any`, a double cast, `@ts-ignore`, `@ts-nocheck` or a lint disable that names no rule.',
  reason:
    'It is the quickest way to make a check pass while leaving the fault in, and the next agent copies it. Exempt: ' +
    'a reason in a comment on that line or directly above it, mocks and tests.',
  example: {
    invalid: 'const port = (settings as any).port;',
    valid: "const port = 'port' in settings ? settings.port : 80;",
  },
  visit,
};
