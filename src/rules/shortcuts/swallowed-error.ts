import type { BlockStatement, CallExpression, Node, TryStatement } from 'oxc-parser';
import type { CodeContext, Span } from '../../model/rule.ts';
import { dottedName, isFunction } from '../../workspace/facts/syntax.ts';
import { proseAbove, proseBeside } from '../comments.ts';
import { isCopiedIn } from '../places.ts';
import type { Rule } from '../rule.ts';
import { functionName, keyOf, lastName, sourceOf, statementsOf, unwrap } from '../syntax.ts';

const NEARBY = 2000;
const PUT_OFF = /^(?:todo|fixme|xxx)\b/i;
const TEARDOWN =
  /^(?:close|kill|stop|cancel|abort|destroy|dispose|disconnect|detach|release|terminate|unlink|rm(?:dir)?|clean[uU]?p?|end$|unsubscribe|unref)(?![a-z])/;

/** These reject when the user dismisses them or the browser declines. */
const USER_MAY_REFUSE = /(?:^|\.)(?:play|alert|confirm|show[A-Z]\w*|requestFullscreen|\$?router\.(?:push|replace))$/;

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

/** The statement that drops the promise's result, or returns it empty. Elsewhere, nothing is a fallback value. */
function droppingStatement(ancestors: readonly Node[], handler: Node): Node | undefined {
  const outer = ancestors.findLast(({ type }) => !/^(?:Await|Unary|Chain)Expression$/.test(type));
  const isReturned =
    outer?.type === 'ReturnStatement' || (isFunction(outer) && ancestors.at(-2)?.type !== 'CallExpression');
  const isEmpty = isFunction(handler) && statementsOf(handler).length === 0;
  return outer?.type === 'ExpressionStatement' || (isReturned && isEmpty) ? outer : undefined;
}

/** Letting go of something that may be gone already, where a failure leaves nothing to do. */
function onlyTearsDown(node: Node): boolean {
  if (node.type === 'BlockStatement') return node.body.length > 0 && node.body.every(onlyTearsDown);
  if (node.type === 'IfStatement') return !node.alternate && onlyTearsDown(node.consequent);
  const call = unwrap(node.type === 'ExpressionStatement' ? node.expression : node);
  return call.type === 'CallExpression' && TEARDOWN.test(lastName(call.callee) ?? '');
}

/** `try { return a(); } catch {}` with more to come: what follows is the handling. */
function fallsThrough({ block, end }: TryStatement, parent: Node): boolean {
  const hasMore = parent.type === 'BlockStatement' && parent.body.at(-1)!.end > end;
  const last = block.body.at(-1);
  return hasMore && (last?.type === 'IfStatement' ? last.consequent : last)?.type === 'ReturnStatement';
}

/** `try { path = realpath(path); } catch {}`: the value that it had is the fallback. */
function keepsOldValue(context: CodeContext, { body: [only, ...others] }: BlockStatement): boolean {
  const change = only?.type === 'ExpressionStatement' && others.length === 0 ? only.expression : undefined;
  if (change?.type !== 'AssignmentExpression') return false;
  return sourceOf(context, change.right).includes(`(${sourceOf(context, change.left)})`);
}

/** `promise.catch(…)` only marks a promise as handled when other code goes on to use it. */
function isUsedElsewhere(context: CodeContext, promise: Node): boolean {
  const { start, end } = context.ancestors.findLast(isFunction) ?? context.program;
  const scope = context.text.slice(Math.max(start, promise.start - NEARBY), Math.min(end, promise.end + NEARBY));
  const name = lastName(promise);
  return (scope.match(/[\w$]+/g) ?? []).filter((word) => word === name).length > 2;
}

function checkHandler(context: CodeContext, call: CallExpression): Node | undefined {
  const handler = idleHandler(call);
  const statement = handler && droppingStatement(context.ancestors, handler);
  if (!handler || !statement || call.callee.type !== 'MemberExpression') return undefined;
  const promise = call.callee.object;
  if (promise.type === 'CallExpression' && USER_MAY_REFUSE.test(sourceOf(context, promise.callee))) return undefined;
  if (onlyTearsDown(promise) || (lastName(promise) && isUsedElsewhere(context, promise))) return undefined;
  return isExplained(context, handler, statement) ? undefined : handler;
}

export const swallowedError: Rule = {
  id: 'shortcuts/swallowed-error',
  severity: 'warning',
  summary: 'An empty `catch`, or a rejection handler that does nothing.',
  reason:
    'It hides every failure, not only the one that its author expected. Exempt: a comment in it or beside it, a ' +
    'comment above that speaks of failure, a fallback value or a fallback that follows, and code that only closes ' +
    'or cleans up, runs while another error is handled, or asks the user. So are tests, scripts and copied files.',
  example: {
    invalid: 'try {\n  save();\n} catch {}',
    valid: 'try {\n  save();\n} catch {\n  // A full disk only costs us the cache.\n}',
  },
  visit(context) {
    if (isCopiedIn(context)) return {};
    const report = (at: Span, what: string): void =>
      context.report({
        at,
        symbol: functionName(context.ancestors),
        message: `This ${what} drops every error without a word.`,
        fix: 'Handle the error that you expect and rethrow the rest, or log it. If it is harmless, say why in a comment there.',
      });
    return {
      TryStatement(node) {
        const { block, handler } = node;
        if (!handler?.body.body.every(({ type }) => type === 'EmptyStatement')) return;
        if (onlyTearsDown(block) || keepsOldValue(context, block) || fallsThrough(node, context.ancestors.at(-1)!))
          return;
        // While one error is being handled, a second must not take its place.
        if (context.ancestors.some(({ type }) => type === 'CatchClause')) return;
        if (!isExplained(context, handler, node)) report(handler, 'empty catch');
      },
      CallExpression(node) {
        const handler = checkHandler(context, node);
        if (handler) report(handler, 'rejection handler');
      },
    };
  },
};
