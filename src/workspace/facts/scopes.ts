import type { Node } from 'oxc-parser';
import { boundNames } from './syntax.ts';

function declaredBy(statement: Node | null): Node[] {
  if (statement?.type === 'VariableDeclaration') return statement.declarations.map(({ id }) => id);
  const isNamed = statement?.type === 'FunctionDeclaration' || statement?.type === 'ClassDeclaration';
  return isNamed && statement.id ? [statement.id] : [];
}

/** The patterns that a node binds for all that is inside it. A `var` in a nested block is missed, which errs towards a use. */
function patternsOf(node: Node): readonly (Node | null)[] | undefined {
  switch (node.type) {
    case 'ArrowFunctionExpression':
    case 'FunctionDeclaration':
    case 'FunctionExpression':
      return node.params;
    case 'BlockStatement':
      return node.body.flatMap(declaredBy);
    case 'CatchClause':
      return [node.param];
    case 'ForInStatement':
    case 'ForOfStatement':
      return declaredBy(node.left);
    case 'ForStatement':
      return declaredBy(node.init);
    default:
      return undefined;
  }
}

/** Tells whether a parameter or a local hides a top-level value, at the place that the walk has reached. */
export function shadowing(ancestors: readonly Node[]): (name: string) => boolean {
  const known = new Map<Node, Set<string>>();
  function namesOf(node: Node): Set<string> | undefined {
    const patterns = known.has(node) ? undefined : patternsOf(node);
    if (patterns) known.set(node, new Set(patterns.flatMap(boundNames).map(({ name }) => name)));
    return known.get(node);
  }
  return (name) => ancestors.some((node) => namesOf(node)?.has(name));
}
