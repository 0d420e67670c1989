/** Questions about syntax that several rules ask. */
import type { Node } from 'oxc-parser';
import type { Role } from '../model/facts.ts';
import type { Span, TextContext } from '../model/rule.ts';
import { dottedName, isFunction, type FunctionNode } from '../workspace/facts/syntax.ts';

/** Code that people write and that runs for real. */
export const PRODUCTION: readonly Role[] = ['source', 'script'];

/** The expression inside `await`, `!` and optional chaining. */
export function unwrap(node: Node): Node {
  switch (node.type) {
    case 'TSNonNullExpression':
    case 'ChainExpression':
      return unwrap(node.expression);
    case 'AwaitExpression':
      return unwrap(node.argument);
    default:
      return node;
  }
}

/** The name of a property, a member or an accessed member, unless it is computed. */
export function keyOf(node: Node): string | undefined {
  const key = node.type === 'MemberExpression' ? node.property : 'key' in node && node.key;
  if (!key) return undefined;
  if (key.type === 'Literal') return String(key.value);
  if (key.type === 'PrivateIdentifier') return `#${key.name}`;
  return key.type === 'Identifier' && !('computed' in node && node.computed) ? key.name : undefined;
}

/** `c` for both `c` and `a.b().c`. */
export function lastName(node: Node): string | undefined {
  return node.type === 'Identifier' ? node.name : keyOf(node);
}

export function isLiteral(node: Node | null | undefined, ...values: unknown[]): boolean {
  return node?.type === 'Literal' && values.includes(node.value);
}

/** The text of a string, or the fixed parts of a template. */
export function stringOf(node: Node | null | undefined): string | undefined {
  if (node?.type === 'TemplateLiteral') return node.quasis.map((part) => part.value.raw).join('…');
  return node?.type === 'Literal' && typeof node.value === 'string' ? node.value : undefined;
}

export function statementsOf(fn: FunctionNode): Node[] {
  if (!fn.body) return [];
  return fn.body.type === 'BlockStatement' ? fn.body.body : [fn.body];
}

/** The expression that is all of a function's body, whether it is returned or not. */
export function soleExpression(fn: FunctionNode): Node | undefined {
  const [only, ...others] = statementsOf(fn);
  if (!only || others.length > 0) return undefined;
  if (only.type === 'ReturnStatement') return only.argument ? unwrap(only.argument) : undefined;
  return unwrap(only.type === 'ExpressionStatement' ? only.expression : only);
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

export function sourceOf(context: TextContext, span: Span): string {
  return context.text.slice(span.start, span.end);
}

function declaredName(node: Node): string | undefined {
  switch (node.type) {
    case 'FunctionDeclaration':
    case 'ClassDeclaration':
    case 'VariableDeclarator':
      return node.id ? dottedName(node.id) || undefined : 'default';
    case 'MethodDefinition':
    case 'PropertyDefinition':
    case 'Property':
      return keyOf(node);
    case 'AssignmentExpression':
      return lastName(node.left);
    default:
      return undefined;
  }
}

/** What people call the innermost function among `nodes`, such as `Cart.total`. A callback takes its owner's name. */
export function functionName(nodes: readonly Node[]): string | undefined {
  const named = nodes.slice(0, nodes.findLastIndex(isFunction) + 1);
  const index = named.findLastIndex((node) => declaredName(node) !== undefined);
  if (index < 0) return undefined;
  const owner = named[index - 1]?.type === 'ClassBody' ? declaredName(named[index - 2]!) : undefined;
  return [owner, declaredName(named[index]!)].filter(Boolean).join('.');
}
