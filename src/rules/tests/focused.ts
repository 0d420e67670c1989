import type { Node } from 'oxc-parser';
import type { TextEdit } from '../../model/finding.ts';
import type { Rule } from '../rule.ts';
import { nameTest, testCallOf } from './test-calls.ts';

function removal(mark: Node): TextEdit[] | undefined {
  return mark.type === 'MemberExpression' ? [{ start: mark.object.end, end: mark.end, text: '' }] : undefined;
}

export const focused: Rule = {
  id: 'tests/focused',
  severity: 'error',
  summary: 'A test or suite marked `.only`, `fit`, `fdescribe` or `{ only: true }`.',
  reason: 'The other tests stop running while the suite still passes.',
  example: {
    invalid: "it.only('adds', () => expect(add(1, 2)).toBe(3));",
    valid: "it('adds', () => expect(add(1, 2)).toBe(3));",
  },
  roles: ['test'],
  visit(context) {
    if (!/\bonly\b|\bf(?:it|describe|test|context)\b/.test(context.text)) return {};
    return {
      CallExpression(node) {
        const test = testCallOf(node);
        const mark = test?.marks.get('only');
        if (!test || !mark) return;
        const { symbol, subject } = nameTest(context, test);
        context.report({
          at: mark,
          symbol,
          message: `${subject} is focused, so the tests beside it do not run.`,
          fix: mark.type === 'Identifier' ? `Write ${mark.name.slice(1)} for ${mark.name}.` : 'Remove the "only".',
          edits: removal(mark),
        });
      },
    };
  },
};
