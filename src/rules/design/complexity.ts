import type { IfStatement, LogicalExpression, Node } from 'oxc-parser';
import { LEAST_COMPLEXITY, type CodeContext, type Visitor } from '../../model/rule.ts';
import { isFunction } from '../../workspace/facts/syntax.ts';
import { allNotes } from '../notes.ts';
import type { Rule } from '../rule.ts';
import { contains, functionName, PRODUCTION, unwrap } from '../syntax.ts';

interface Measure {
  symbol: string;
  line: number;
  column: number;
  endLine: number;
  score: number;
  /** The first and last line of the outermost branch or loop that adds most. */
  worst: [number, number];
}

interface Tally {
  score: number;
  /** The score of each outermost branch or loop. */
  parts: Map<Node, number>;
}

const NESTS = new Set([
  'IfStatement',
  'ConditionalExpression',
  'SwitchStatement',
  'ForStatement',
  'ForInStatement',
  'ForOfStatement',
  'WhileStatement',
  'DoWhileStatement',
  'CatchClause',
]);

/** An `else if`, or the next link in a chain of `? :`. */
function continuesChain(node: Node, parent: Node): boolean {
  return node.type === parent.type && 'alternate' in parent && parent.alternate === node;
}

/** The branches and loops of the innermost function that hold `node`, outermost first. */
function nestsAround(node: Node, ancestors: readonly Node[]): Node[] {
  const nests: Node[] = [];
  for (let index = ancestors.length - 1, child = node; index >= 0 && !isFunction(ancestors[index]); index--) {
    const parent = ancestors[index]!;
    const inTest = 'test' in parent && parent.test === child;
    if (NESTS.has(parent.type) && !inTest && !continuesChain(child, parent)) nests.unshift(parent);
    child = parent;
  }
  return nests;
}

/** A run of one operator counts once. Defaults, and conditions that only show or hide markup, do not count. */
function startsRun(node: LogicalExpression, ancestors: readonly Node[]): boolean {
  const parent = ancestors.at(-1)!;
  if (node.operator === '??' || unwrap(node.right).type.startsWith('JSX')) return false;
  if (parent.type === 'LogicalExpression') return parent.operator !== node.operator;
  const isCondition =
    parent.type === 'UnaryExpression' || ('test' in parent && parent.test && contains(parent.test, node));
  return node.operator === '&&' || Boolean(isCondition);
}

function visit(context: CodeContext<Measure>): Visitor {
  const tallies: Tally[] = [];
  const add = (node: Node, cost: (nesting: number) => number): void => {
    const tally = tallies.at(-1);
    if (!tally) return;
    const nests = nestsAround(node, context.ancestors);
    const part = nests[0] ?? node;
    tally.score += cost(nests.length);
    tally.parts.set(part, (tally.parts.get(part) ?? 0) + cost(nests.length));
  };
  const flat = (node: Node): void => add(node, () => 1);
  const nested = (node: Node): void => {
    if (continuesChain(node, context.ancestors.at(-1)!)) flat(node);
    else add(node, (nesting) => 1 + nesting);
  };
  const enter = (): void => void tallies.push({ score: 0, parts: new Map() });
  const leave = (fn: Node): void => {
    const { score, parts } = tallies.pop()!;
    if (score <= LEAST_COMPLEXITY) return;
    const [part] = [...parts].reduce((worst, next) => (next[1] > worst[1] ? next : worst));
    const lineAt = (offset: number): number => context.position(offset).line;
    const symbol = functionName([...context.ancestors, fn]) ?? 'An unnamed function';
    const worst: Measure['worst'] = [lineAt(part.start), lineAt(part.end)];
    context.note({ symbol, ...context.position(fn.start), endLine: lineAt(fn.end), score, worst });
  };
  return {
    ...Object.fromEntries([...NESTS].map((type) => [type, nested])),
    IfStatement(node: IfStatement) {
      nested(node);
      if (node.alternate && node.alternate.type !== 'IfStatement') flat(node);
    },
    LogicalExpression: (node) => startsRun(node, context.ancestors) && flat(node),
    BreakStatement: (node) => node.label && flat(node),
    ContinueStatement: (node) => node.label && flat(node),
    FunctionDeclaration: enter,
    FunctionExpression: enter,
    ArrowFunctionExpression: enter,
    'FunctionDeclaration:exit': leave,
    'FunctionExpression:exit': leave,
    'ArrowFunctionExpression:exit': leave,
  };
}

export const complexity: Rule<Measure> = {
  id: 'design/complexity',
  severity: 'warning',
  summary: 'A function whose cognitive complexity is over `limits.complexity` (25).',
  reason:
    'Changes to such a function break paths that their author did not see. Each branch, loop, `catch` and run of ' +
    '`&&` or `||` adds one, and a branch or loop adds one more for each that it is nested in. A `switch` counts ' +
    'once, defaults do not count, and an inner function is measured on its own. Tests are exempt.',
  roles: PRODUCTION,
  local: true,
  visit,
  conclude(context) {
    const limit = context.project.settings.limits.complexity;
    for (const { score, worst, ...place } of allNotes(context)) {
      if (score <= limit) continue;
      context.report({
        ...place,
        message: `${place.symbol} has a cognitive complexity of ${score}; the limit is ${limit}.`,
        fix: `Split it into named functions, starting with lines ${worst.join('-')}, which add most. Return early instead of nesting.`,
        scale: score / limit,
      });
    }
  },
};
