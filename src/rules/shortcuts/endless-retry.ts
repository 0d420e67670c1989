import type { CallExpression, DoWhileStatement, ForStatement, Node, WhileStatement } from 'oxc-parser';
import type { CodeContext, Visitor } from '../../model/rule.ts';
import { dottedName, isFunction } from '../../workspace/facts/syntax.ts';
import type { Rule } from '../rule.ts';
import { contains, functionName, isLiteral, keyOf, PRODUCTION, sourceOf } from '../syntax.ts';
import { isLoop, waitArguments, withinFunction } from './waits.ts';

type Loop = WhileStatement | DoWhileStatement | ForStatement;

/** What a loop does, leaving out the functions in it. */
interface Course {
  /** For each way out, the statements around it within the loop. */
  exits: Node[][];
  waits: boolean;
}

const BOUNDED =
  /signal|abort|cancel|deadline|back.?off|\b(?!set|clear)\w*timeout|Date\.now|performance\.now|\*\*|\*=|Math\.pow|\bprompt|question/i;
const MAY_RETRY = /catch|while ?\(|for ?\( ?;/;
const COMPARES = /[^=]>|</;

function isForever({ test }: Loop): boolean {
  return !test || isLiteral(test, true, 1);
}

/** `while (!done)` around `try { …; done = true } catch {}`, or `while (!(await ready()))`. */
function runsUntilSuccess(context: CodeContext, { test, body }: Loop, { waits }: Course): boolean {
  if (test?.type !== 'UnaryExpression' || test.operator !== '!') return false;
  if (test.argument.type === 'AwaitExpression') return waits;
  if (test.argument.type !== 'Identifier' || body.type !== 'BlockStatement') return false;
  const attempt = body.body.find((statement) => statement.type === 'TryStatement');
  const sets = `${test.argument.name} = `;
  return (
    Boolean(attempt?.handler) &&
    sourceOf(context, body).split(sets).length === 2 &&
    sourceOf(context, attempt!.block).includes(sets)
  );
}

function isEndless(context: CodeContext, loop: Loop, course: Course): boolean {
  if (!isForever(loop)) return course.exits.length === 0 && runsUntilSuccess(context, loop, course);
  const [exit, ...others] = course.exits;
  if (!exit || others.length > 0) return false;
  const conditions = exit.flatMap((node) => (node.type === 'IfStatement' ? [sourceOf(context, node.test)] : []));
  if (conditions.some((condition) => COMPARES.test(condition))) return false;
  const attempt = exit.find((node) => node.type === 'TryStatement');
  if (attempt?.handler) return contains(attempt.block, exit.at(-1)!) && (conditions.length === 0 || course.waits);
  // Polling ends as soon as the answer is good; a worker goes on to do something with it.
  return (
    course.waits && conditions.some((condition) => /\bok\b|ready|success|status|complete|healthy/i.test(condition))
  );
}

/** The handler of a failure that holds this call with no condition in between. */
function unconditionalHandler(ancestors: readonly Node[]): Node | undefined {
  for (let index = ancestors.length - 1; index > 0; index--) {
    const node = ancestors[index]!;
    const parent = ancestors[index - 1]!;
    if (node.type === 'CatchClause') return node;
    if (/^(?:If|Switch|Conditional|Logical)/.test(node.type) || isLoop(node)) return undefined;
    if (!isFunction(node)) continue;
    if (parent.type !== 'CallExpression') return undefined;
    if (keyOf(parent.callee) === 'catch') return node;
    if (dottedName(parent.callee) !== 'setTimeout') return undefined;
  }
  return undefined;
}

function calleeName({ callee }: CallExpression): string | undefined {
  if (callee.type === 'Identifier') return callee.name;
  return callee.type === 'MemberExpression' && callee.object.type === 'ThisExpression' ? keyOf(callee) : undefined;
}

/** A function that answers its own failure by calling itself with the same arguments. */
function retriesItself(context: CodeContext, call: CallExpression): boolean {
  const { ancestors } = context;
  const name = calleeName(call);
  const handler = name && unconditionalHandler(ancestors);
  if (!handler) return false;
  const outside = ancestors.slice(0, ancestors.indexOf(handler));
  const owner = outside.findLast(isFunction);
  const isMethod = call.callee.type === 'MemberExpression';
  const ownName = functionName(outside) ?? '';
  if (!owner || !(isMethod ? ownName.endsWith(`.${name}`) : ownName === name)) return false;
  const sameArguments = call.arguments.every((arg) => arg.type === 'Identifier');
  const text = sourceOf(context, owner);
  return (
    sameArguments &&
    !BOUNDED.test(text) &&
    !/\+\+|--|[+-]=|\.(?:shift|pop)\(/.test(text) &&
    !/\b(?:if|throw)\b/.test(sourceOf(context, handler))
  );
}

function visit(context: CodeContext): Visitor {
  const { text, ancestors } = context;
  if (!MAY_RETRY.test(text)) return {};
  const courses = new Map<Node, Course>();
  /** How many handlers of failure the walk is in. */
  let handlers = 0;
  const report = (at: Node): void =>
    context.report({
      at,
      symbol: functionName(ancestors),
      message: 'This retries without end, so a lasting failure hangs and is never reported.',
      fix: 'Stop after a number of attempts or at a deadline, and throw the last error.',
    });
  const enter = (loop: Loop): void => {
    if (isForever(loop) || loop.test?.type === 'UnaryExpression') courses.set(loop, { exits: [], waits: false });
  };
  const leave = (loop: Loop): void => {
    const course = courses.get(loop);
    courses.delete(loop);
    if (course && isEndless(context, loop, course) && !BOUNDED.test(sourceOf(context, loop))) report(loop);
  };
  const exit = (node: Node): void => {
    if (courses.size === 0) return;
    const around = [...withinFunction(ancestors), node];
    const isPlainBreak = node.type === 'BreakStatement' && !node.label;
    const from = isPlainBreak ? around.findLastIndex((outer) => isLoop(outer) || outer.type === 'SwitchStatement') : 0;
    for (let index = from; index < around.length; index++) {
      const inside = around.slice(index + 1);
      const isCaught = inside.some(
        (outer) => outer.type === 'TryStatement' && outer.handler && contains(outer.block, node),
      );
      if (node.type !== 'ThrowStatement' || !isCaught) courses.get(around[index]!)?.exits.push(inside);
    }
  };
  const isCatchCall = (call: CallExpression): boolean => keyOf(call.callee) === 'catch';
  return {
    WhileStatement: enter,
    DoWhileStatement: enter,
    ForStatement: enter,
    'WhileStatement:exit': leave,
    'DoWhileStatement:exit': leave,
    'ForStatement:exit': leave,
    BreakStatement: exit,
    ReturnStatement: exit,
    ThrowStatement: exit,
    AwaitExpression(node) {
      for (const course of courses.values()) course.waits ||= waitArguments(node.argument) !== undefined;
    },
    CatchClause: () => handlers++,
    'CatchClause:exit': () => handlers--,
    CallExpression(node) {
      if (handlers > 0 && retriesItself(context, node)) report(node);
      if (isCatchCall(node)) handlers++;
    },
    'CallExpression:exit': (node) => handlers > 0 && isCatchCall(node) && handlers--,
  };
}

export const endlessRetry: Rule = {
  id: 'shortcuts/endless-retry',
  severity: 'warning',
  summary: 'A loop or a recursive call that tries again until it succeeds, with no bound.',
  reason:
    'A lasting failure becomes a hang that loads the failing service. Exempt: a count of attempts, a deadline, an ' +
    'abort signal, a growing backoff, a loop that is meant never to end, and tests.',
  example: {
    invalid:
      'async function connect() {\n  while (true) {\n    try {\n      return await open();\n    } catch (error) {\n      log(error);\n    }\n  }\n}',
    valid:
      'async function connect() {\n  for (let attempt = 1; ; attempt++) {\n    try {\n      return await open();\n    } catch (error) {\n      if (attempt === 5) throw error;\n    }\n  }\n}',
  },
  roles: PRODUCTION,
  visit,
};
