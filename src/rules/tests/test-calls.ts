/** Recognises the calls that declare tests in Vitest, Jest, Mocha, Jasmine, AVA, Playwright, Deno and `node:test`. */
import type { CallExpression, Node } from 'oxc-parser';
import type { TextContext } from '../../model/rule.ts';
import { isFunction, type FunctionNode } from '../../workspace/facts/syntax.ts';
import { maskSecrets } from '../exposure/credentials.ts';
import { isLiteral, keyOf, stringOf } from '../syntax.ts';

export interface TestCall {
  kind: 'test' | 'suite';
  title: string | undefined;
  body: FunctionNode;
  /** The node that spells each modifier: `.only`, the `xit` that means `skip`, or `{ skip: true }`. */
  marks: Map<string, Node>;
}

const DECLARES = /^([xf]?)(?:(it|test|specify)|describe|suite|context)$/;
const MODIFIER =
  /^(?:only|skip|todo|fixme|each|for|concurrent|sequential|serial|parallel|skipIf|runIf|fails|failing|describe|test)$/;
const LONGEST_TITLE = 80;

/** The next link to the left in a chain such as `it.each(rows)('title')`. */
export function leftOf(node: Node): Node | undefined {
  if (node.type === 'CallExpression') return node.callee;
  if (node.type === 'MemberExpression') return node.object;
  return node.type === 'TaggedTemplateExpression' ? node.tag : undefined;
}

function marksIn(call: CallExpression): { root: Node; marks: Map<string, Node> } {
  const marks = new Map<string, Node>();
  let root: Node = call;
  for (let left = leftOf(root); left; root = left, left = leftOf(root)) {
    if (root.type === 'MemberExpression') marks.set(keyOf(root) ?? '', root);
  }
  return { root, marks };
}

export function testCallOf(call: CallExpression): TestCall | undefined {
  const body = call.arguments.length > 1 ? call.arguments.findLast(isFunction) : undefined;
  if (!body) return undefined;
  const { root, marks } = marksIn(call);
  const name = root.type === 'Identifier' ? root.name : '';
  const [matched, prefix, test] = DECLARES.exec(name === 'Deno' && marks.has('test') ? 'test' : name) ?? [];
  if (!matched || ![...marks.keys()].every((mark) => MODIFIER.test(mark))) return undefined;
  if (prefix) marks.set(prefix === 'x' ? 'skip' : 'only', root);
  for (const options of call.arguments) {
    for (const option of options.type === 'ObjectExpression' ? options.properties : []) {
      if (option.type === 'Property')
        marks.set(isLiteral(option.value, true) ? `${keyOf(option)}` : `${keyOf(option)}If`, option);
    }
  }
  return { kind: test && !marks.has('describe') ? 'test' : 'suite', title: stringOf(call.arguments[0]), body, marks };
}

/** The title as a finding's symbol, and a phrase that names the test. */
export function nameTest({ text }: TextContext, { kind, title }: TestCall): { symbol?: string; subject: string } {
  const symbol = title && maskSecrets(title, text).replace(/\s+/g, ' ').slice(0, LONGEST_TITLE);
  return { symbol, subject: symbol ? `The ${kind} "${symbol}"` : `This ${kind}` };
}
