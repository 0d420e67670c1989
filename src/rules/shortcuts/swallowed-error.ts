import type { CallExpression, Node } from 'oxc-parser';
import type { CodeContext, Span } from '../../model/rule.ts';
import { dottedName, isFunction } from '../../workspace/facts/syntax.ts';
import { proseAbove, proseBeside } from '../comments.ts';
import type { Rule } from '../rule.ts';
import { functionName, keyOf, lastName, PRODUCTION, statementsOf } from '../syntax.ts';

const PUT_OFF = /^(?:todo|fixme|xxx)\b/i;

/** A comment above the statement usually says what it does. These words show that it speaks of failure. */
const ABOUT_FAILURE =
  /ignor|best.?effort|optional|fail|error|throw|reject|fall.?(?:back|through)|swallow|silent|forget|non.?(?:critical|fatal|blocking)|\b(?:may|might)\b|if (?:possible|available|present|any)/i;

function isExplained(context: CodeContext, handler: Span, statement: Span): boolean {
  const beside = proseBeside(context, handler);
  return (
    (beside !== '' && !PUT_OFF.test(beside)) ||
    [statement, handler].some((at) => ABOUT_FAILURE.test(proseAbove(context, at)))
  );
}

function givesNothing(node: Node): boolean {
  if (node.type === 'ReturnStatement') return !node.argument || givesNothing(node.argument);
  if (node.type === 'UnaryExpression') return node.operator === 'void' && node.argument.type === 'Literal';
  return dottedName(node) === 'undefined' || (node.type === 'Literal' && node.value === null);
}

function idleHandler({ callee, arguments: args }: CallExpression): Node | undefined {
  const method = callee.type === 'MemberExpression' ? keyOf(callee) : undefined;
  const handler = method === 'catch' ? args[0] : method === 'then' ? args[1] : undefined;
  if (!handler) return undefined;
  const isIdle = isFunction(handler) ? statementsOf(handler).every(givesNothing) : lastName(handler) === 'noop';
  return isIdle ? handler : undefined;
}

/** The statement that drops the promise's result. Where the result is used, nothing is a fallback value. */
function droppingStatement(ancestors: readonly Node[]): Node | undefined {
  const outer = ancestors.findLast(({ type }) => !/^(?:Await|Unary|Chain)Expression$/.test(type));
  return outer?.type === 'ExpressionStatement' ? outer : undefined;
}

/** `promise.catch(…)` only marks a promise as handled when something else awaits it. */
function isAwaitedElsewhere({ text }: CodeContext, { callee }: CallExpression): boolean {
  const promise = callee.type === 'MemberExpression' && dottedName(callee.object);
  return (
    Boolean(promise) &&
    [';', ')', '\n', '\r'].some((end) => ['await', 'return'].some((verb) => text.includes(`${verb} ${promise}${end}`)))
  );
}

export const swallowedError: Rule = {
  id: 'shortcuts/swallowed-error',
  severity: 'warning',
  summary: 'An empty `catch`, or a rejection handler that does nothing.',
  reason:
    'It hides every failure, not only the one that its author expected. Exempt: a comment in it or beside it, a ' +
    'comment above that speaks of failure, and a handler whose result serves as a fallback value.',
  example: {
    invalid: 'try {\n  save();\n} catch {}',
    valid: 'try {\n  save();\n} catch {\n  // A full disk only costs us the cache.\n}',
  },
  roles: PRODUCTION,
  visit(context) {
    const report = (at: Span, what: string): void =>
      context.report({
        at,
        symbol: functionName(context.ancestors),
        message: `This ${what} drops every error without a word.`,
        fix: 'Handle the error that you expect and rethrow the rest, or log it. If it is harmless, say why in a comment there.',
      });
    return {
      CatchClause(node) {
        const isEmpty = node.body.body.every(({ type }) => type === 'EmptyStatement');
        if (isEmpty && !isExplained(context, node, context.ancestors.at(-1)!)) report(node, 'empty catch');
      },
      CallExpression(node) {
        const handler = idleHandler(node);
        const statement = handler && droppingStatement(context.ancestors);
        if (!handler || !statement || isAwaitedElsewhere(context, node)) return;
        if (!isExplained(context, handler, statement)) report(handler, 'rejection handler');
      },
    };
  },
};
