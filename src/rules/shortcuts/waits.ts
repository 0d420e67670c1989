import type { CallExpression, Node } from 'oxc-parser';
import { isFunction } from '../../workspace/facts/syntax.ts';
import { lastName, statementsOf, unwrap } from '../syntax.ts';

const SLEEP = /^(?:sleep|delay|wait|pause|waitForTimeout|sleepSync)(?:Ms|Async)?$/;

/** The `setTimeout(resolve, ms)` that is all that a `new Promise(…)` does. */
function timerIn(promise: Node): CallExpression | undefined {
  if (promise.type !== 'NewExpression' || lastName(promise.callee) !== 'Promise') return undefined;
  const [executor] = promise.arguments;
  const [only, ...others] = isFunction(executor) && executor.params.length === 1 ? statementsOf(executor) : [];
  const call = only?.type === 'ExpressionStatement' ? only.expression : only;
  const isTimer = call?.type === 'CallExpression' && lastName(call.callee) === 'setTimeout';
  return isTimer && others.length === 0 ? call : undefined;
}

/** If awaiting this only lets time pass, the arguments that say how: first the duration. */
export function waitArguments(awaited: Node): readonly Node[] | undefined {
  const node = unwrap(awaited);
  if (node.type !== 'CallExpression') return timerIn(node)?.arguments.slice(1);
  const name = lastName(node.callee) ?? '';
  return SLEEP.test(name) || name === 'setTimeout' ? node.arguments : undefined;
}

export function isLoop({ type }: Node): boolean {
  return /^(?:For(?:In|Of)?|(?:Do)?While)Statement$/.test(type);
}

/** The ancestors that lie inside the innermost function. */
export function withinFunction(ancestors: readonly Node[]): Node[] {
  return ancestors.slice(ancestors.findLastIndex(isFunction) + 1);
}
