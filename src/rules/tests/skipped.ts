import type { CallExpression } from 'oxc-parser';
import type { CodeContext } from '../../model/rule.ts';
import { proseAround, proseIn } from '../comments.ts';
import type { Rule } from '../rule.ts';
import { statementsOf } from '../syntax.ts';
import { nameTest, testCallOf, type TestCall } from './test-calls.ts';

const GIVES_REASON =
  /\bskip(?:ped|ping)?\b\W|because|flak|todo|fixme|until|requires|needs|blocked|disabled|broken|not (?:yet )?(?:supported|implemented)|#\d|https?:/i;

function isExplained(context: CodeContext, call: CallExpression, { title, body }: TestCall): boolean {
  const opening = { start: body.start, end: statementsOf(body)[0]?.start ?? body.end };
  if (proseAround(context, call.callee)) return true;
  return (
    GIVES_REASON.test(proseIn(context, opening)) ||
    (/[-([:]/.test(title ?? '') && GIVES_REASON.test(title!.replace(/^[^-([:]*/, '')))
  );
}

export const skipped: Rule = {
  id: 'tests/skipped',
  severity: 'warning',
  summary: 'A test or suite that is always skipped, with no reason given.',
  reason:
    'Skipping is the quickest way to turn a failing suite green, and nobody knows when to turn it back on. Exempt: ' +
    'a reason in a comment or in the title, a skip that depends on a condition, and `todo`.',
  example: {
    invalid: "it.skip('refunds', () => expect(refund()).toBe(5));",
    valid: "// The sandbox has no refunds yet.\nit.skip('refunds', () => expect(refund()).toBe(5));",
  },
  roles: ['test'],
  visit(context) {
    if (!/\.skip\b|\bskip:|\bx(?:it|describe|test|context)\b/.test(context.text)) return {};
    let skippedUntil = 0;
    return {
      CallExpression(node) {
        const test = node.start >= skippedUntil ? testCallOf(node) : undefined;
        if (!test?.marks.has('skip') || test.body === node.arguments[0]) return;
        skippedUntil = node.end;
        const conditional = context.ancestors.some(({ type }) => /^(?:If|Conditional|Logical|Catch)/.test(type));
        if (conditional || isExplained(context, node, test)) return;
        const { symbol, subject } = nameTest(context, test);
        context.report({
          at: node.callee,
          symbol,
          message: `${subject} is skipped and nothing says why.`,
          fix: 'Make it pass and remove the skip, or delete it. If it must wait, say for what in a comment above it.',
        });
      },
    };
  },
};
