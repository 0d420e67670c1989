import type { CallExpression, Node } from 'oxc-parser';
import { dottedName } from '../../workspace/facts/syntax.ts';
import { isLiteral, lastName, unwrap } from '../syntax.ts';
import { leftOf } from './test-calls.ts';

/** Names of calls that fail a test: by asserting, or by throwing when what they look for is not there. */
const ASSERTS =
  /[aA]ssert|[eE]xpect|^(?:should|must|verify|check|ensure|confirm|cy|ok|fail|throws|rejects|resolves|invariant|attest)(?![a-z])|^(?:not|deep|strict)\w*Equal$|^equal$|^doesNot|^exec(?:a|File\w*|Sync|Async)$|^(?:get|find)(?:All)?By[A-Z]|^waitFor(?!Timeout)|[sS]napshot/;
const COMPARES = /^(?:toBe|toEqual|toStrictEqual|equal|equals|strictEqual|deepEqual|deepStrictEqual|eql)$/;

function isSameConstant(a: Node | undefined, b: Node | undefined): boolean {
  return a?.type === 'Literal' && isLiteral(b, a.value);
}

function isTruthy(node: Node | undefined): boolean {
  return node?.type === 'Literal' && Boolean(node.value);
}

/** `expect(true).toBe(true)` and its like, which cannot fail. `expect(true).toBe(false)` marks a path as wrong. */
export function isConstant({ callee, arguments: [first, second] }: CallExpression): boolean {
  const name = lastName(callee) ?? '';
  if (/^assert(?:\.ok)?$/.test(dottedName(callee))) return isTruthy(first);
  if (dottedName(callee).startsWith('assert.')) return COMPARES.test(name) && isSameConstant(first, second);
  let subject = leftOf(callee);
  while (subject?.type === 'MemberExpression' && /^(?:to|be|deep)$/.test(lastName(subject) ?? ''))
    subject = subject.object;
  if (subject?.type !== 'CallExpression' || dottedName(subject.callee) !== 'expect') return false;
  const [actual] = subject.arguments;
  return COMPARES.test(name)
    ? isSameConstant(actual, first)
    : /^toBe(?:Truthy|Defined|True)$/.test(name) && isTruthy(actual);
}

/** Whether any name in the call's chain asserts. `expect(value)` with no matcher does not. */
export function asserts(call: CallExpression, parent: Node): boolean {
  if (parent.type === 'ExpressionStatement' && dottedName(call.callee) === 'expect') return call.arguments.length > 1;
  for (let link: Node | undefined = call.callee; link; link = leftOf(link)) {
    link = unwrap(link);
    if (ASSERTS.test(lastName(link) ?? '')) return true;
  }
  return false;
}
