import type { ArrowFunctionExpression, Function as PlainFunction, Node } from 'oxc-parser';

/** The text of a string literal, or of a template with nothing computed in it. */
export function textOf(node: Node | null | undefined): string | undefined {
  if (node?.type === 'Literal') return typeof node.value === 'string' ? node.value : undefined;
  if (node?.type !== 'TemplateLiteral' || node.expressions.length > 0) return undefined;
  return node.quasis[0]?.value.cooked ?? undefined;
}

/** A property's or export's name, unless it is computed at run time. */
export function keyName(key: Node, computed = false): string | undefined {
  return !computed && key.type === 'Identifier' ? key.name : textOf(key);
}

/** `a`, `a.b.c` or `import.meta.url`; '' for anything else. */
export function dottedName(node: Node): string {
  if (node.type === 'Identifier') return node.name;
  if (node.type === 'MetaProperty') return `${node.meta.name}.${node.property.name}`;
  if (node.type !== 'MemberExpression' || node.computed) return '';
  const object = dottedName(node.object);
  return object && `${object}.${node.property.name}`;
}

/** The names that a binding pattern declares. */
export function boundNames(pattern: Node | null): (Node & { type: 'Identifier' })[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern];
    case 'ObjectPattern':
      return pattern.properties.flatMap((property) =>
        boundNames(property.type === 'Property' ? property.value : property),
      );
    case 'ArrayPattern':
      return pattern.elements.flatMap(boundNames);
    case 'AssignmentPattern':
      return boundNames(pattern.left);
    case 'RestElement':
      return boundNames(pattern.argument);
    default:
      return [];
  }
}

/** The keys of an object or of its pattern, unless one is computed or spread. */
export function keysOf({ properties }: Node & { type: 'ObjectPattern' | 'ObjectExpression' }): string[] | undefined {
  const names = properties.map((part) => (part.type === 'Property' ? keyName(part.key, part.computed) : undefined));
  return names.every((name) => name !== undefined) ? names : undefined;
}

/** The members that `parent` takes from `node`, as in `node.a` or `const { a, b } = node`, unless it takes the whole. */
export function membersTaken(node: Node, parent: Node | undefined): string[] | undefined {
  if (parent?.type === 'MemberExpression' && parent.object === node) {
    const name = keyName(parent.property, parent.computed);
    return name === undefined ? undefined : [name];
  }
  if (parent?.type === 'TSQualifiedName' && parent.left === node) return [parent.right.name];
  if (parent?.type === 'JSXMemberExpression' && parent.object === node) return [parent.property.name];
  const pattern = parent?.type === 'VariableDeclarator' && parent.init === node ? parent.id : undefined;
  return pattern?.type === 'ObjectPattern' ? keysOf(pattern) : undefined;
}

export type FunctionNode = PlainFunction | ArrowFunctionExpression;

export function isFunction(node: Node | null | undefined): node is FunctionNode {
  const type = node?.type;
  return type === 'FunctionDeclaration' || type === 'FunctionExpression' || type === 'ArrowFunctionExpression';
}
