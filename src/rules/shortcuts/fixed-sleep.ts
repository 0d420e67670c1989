import type { Node } from 'oxc-parser';
import { proseAround } from '../comments.ts';
import { isMock } from '../places.ts';
import type { Rule } from '../rule.ts';
import { functionName } from '../syntax.ts';
import { isLoop, waitArguments, withinFunction } from './waits.ts';

/** Anything shorter only yields to the event loop. */
const SHORTEST_MS = 10;

/** In a component, a wait this short times something that the user sees. */
const LONGEST_EFFECT_MS = 400;

/** Waits where the passing of time is the point. */
const ON_PURPOSE =
  /rate.?limit|throttl|back.?off|debounc|animat|transition|simulat|\bmock|\bfake|\bdemo|\byield|grace|retry|user (?:can|to) |\bUX\b|flicker|visual|to see if|too (?:fast|many|often)/i;

function constantOf(node: Node): number {
  if (node.type === 'BinaryExpression' && node.operator === '*') return constantOf(node.left) * constantOf(node.right);
  return node.type === 'Literal' && typeof node.value === 'number' ? node.value : NaN;
}

export const fixedSleep: Rule = {
  id: 'shortcuts/fixed-sleep',
  severity: 'warning',
  summary: 'Waiting a literal time in the hope that something has happened.',
  reason:
    'It is too long on a good day and too short on a bad one. Exempt: a computed delay, a pause in a polling loop ' +
    'or before a retry, a wait with an abort signal, a wait whose comment names a rate limit, an animation or the ' +
    'like, a short wait in a component, mocks and tests.',
  example: {
    invalid: 'server.listen(80);\nawait new Promise((resolve) => setTimeout(resolve, 2000));',
    valid: "server.listen(80);\nawait once(server, 'listening');",
  },
  visit: (context) => ({
    AwaitExpression(node) {
      const [duration, ...options] = waitArguments(node.argument) ?? [];
      const ms = duration ? constantOf(duration) : NaN;
      if (!(ms >= SHORTEST_MS) || options.length > 0) return;
      if (ms <= LONGEST_EFFECT_MS && /\.(?:[jt]sx|vue|svelte)$/.test(context.file)) return;
      if (withinFunction(context.ancestors).some((outer) => isLoop(outer) || outer.type === 'CatchClause')) return;
      const symbol = functionName(context.ancestors);
      if (isMock(context.file) || ON_PURPOSE.test(`${symbol} ${proseAround(context, node)}`)) return;
      context.report({
        at: node,
        symbol,
        message: `This waits a fixed ${ms} ms and checks nothing.`,
        fix: 'Await the event or promise that it waits for, or poll the condition until a deadline.',
      });
    },
  }),
};
