import { visitorKeys, type Node } from 'oxc-parser';
import type { Span } from '../../model/rule.ts';

/**
 * A token is a syntax node with its types, parentheses and layout gone. Its first character gives its kind:
 * `$` a variable, `.` a property, `#` a literal, `!` an operation or a decision, `(` and `)` other structure.
 */
export type Token = string;

/** A node's place in the text and among the tokens. */
export interface Piece extends Span {
  from: number;
  to: number;
}

export interface FunctionPiece extends Piece {
  body: Span;
  name: string | undefined;
  /** Declared by name at the top of its file, so that an import could replace it. */
  topLevel: boolean;
}

/** Some top-level statements of a file, flattened once for all the comparisons that follow. */
export interface Outline {
  tokens: Token[];
  functions: FunctionPiece[];
  /** Each list of neighbouring statements or JSX children. */
  rows: Piece[][];
}

const TYPE_KEYS = [
  'typeAnnotation',
  'returnType',
  'typeParameters',
  'typeArguments',
  'superTypeArguments',
  'implements',
];
const childKeys = new Map(
  Object.entries(visitorKeys).map(([type, keys]) => [type, keys.filter((key) => !TYPE_KEYS.includes(key))]),
);

const setOf = (words: string): Set<string> => new Set(words.split(/\s+/));
const WRAPPERS = setOf(`TSAsExpression TSSatisfiesExpression TSNonNullExpression TSTypeAssertion ChainExpression
  TSInstantiationExpression ExportNamedDeclaration ExportDefaultDeclaration`);
const NOT_CODE = setOf(`ImportDeclaration ExportAllDeclaration ExportSpecifier TSInterfaceDeclaration TSEnumDeclaration
  TSTypeAliasDeclaration TSDeclareFunction TSImportEqualsDeclaration JSXEmptyExpression JSXClosingElement`);
const OPERATIONS = setOf(`CallExpression NewExpression BinaryExpression LogicalExpression UpdateExpression IfStatement
  ConditionalExpression ForStatement ForInStatement ForOfStatement WhileStatement DoWhileStatement TryStatement
  ThrowStatement SwitchStatement`);
const ROWS: Record<string, string> = {
  BlockStatement: 'body',
  SwitchCase: 'consequent',
  JSXElement: 'children',
  JSXFragment: 'children',
};
const MEMBERS = setOf('MethodDefinition PropertyDefinition Property');
const BINDINGS = setOf('params param id');
/** Patterns pass "this declares a name" on to these children only: defaults and computed keys are mere uses. */
const PATTERN_KEYS = setOf('elements properties value left argument parameter');

type Fields = Node & Record<string, unknown>;

function tokenOf(node: Node, isProperty: boolean): Token {
  switch (node.type) {
    case 'Identifier':
    case 'JSXIdentifier':
    case 'PrivateIdentifier':
      return `${isProperty ? '.' : '$'}${node.name}`;
    case 'Literal':
      return `#${typeof node.value === 'string' ? JSON.stringify(node.value) : node.raw}`;
    case 'JSXText':
      return `#${JSON.stringify(node.value.trim())}`;
    default: {
      const { operator = '', optional, computed, async } = node as Fields;
      const flags = `${optional && node.type.endsWith('Expression') ? '?' : ''}${computed ? '[' : ''}${async ? '&' : ''}`;
      return `${OPERATIONS.has(node.type) ? '!' : '('}${node.type}${operator}${flags}`;
    }
  }
}

function isFunction(node: Node): node is Node & { params: Node[]; body: Node } {
  return /^(Arrow)?Function(Declaration|Expression)$/.test(node.type);
}

function nameOf(node: Node | undefined): string | undefined {
  const { id, key } = (node ?? {}) as { id?: { name?: string }; key?: { name?: string } };
  return (id ?? key)?.name;
}

/** Flattens the wanted statements and members. The variables that a statement declares become `$$name`, which a copy is free to rename. */
export function outlineOf(statements: readonly Node[], isWanted: (node: Node) => boolean): Outline {
  const outline: Outline = { tokens: [], functions: [], rows: [] };
  const { tokens } = outline;
  const ancestors: Node[] = [];
  const declared = new Set<Token>();
  let functionDepth = 0;

  function visitChildren(node: Node, declares: boolean): void {
    const fields = node as Fields;
    for (const key of childKeys.get(node.type) ?? []) {
      const child = fields[key] as Node | (Node | null)[] | null | undefined;
      if (!child) continue;
      const binds = BINDINGS.has(key) || (declares && PATTERN_KEYS.has(key));
      const named = key === 'property' || key === 'key' || node.type === 'JSXAttribute';
      if (!Array.isArray(child)) visit(child, binds, named && !fields['computed']);
      else if (ROWS[node.type] === key) outline.rows.push(child.flatMap((item) => measure(item!) ?? []));
      else for (const item of child) if (item) visit(item, binds);
    }
  }

  /** Arrow or not, named or not, a function is its parameters and its body. */
  function visitFunction(node: Node & { params: Node[]; body: Node }): void {
    const from = tokens.length;
    const parent = ancestors.at(-1);
    const name = nameOf(node) ?? nameOf(parent);
    const topLevel = name !== undefined && ancestors.every(({ type }) => type.startsWith('VariableDeclarat'));
    if (nameOf(node)) declared.add(`$${name}`);
    const { async, generator } = node as Fields;
    tokens.push(`(Function${async ? '&' : ''}${generator ? '*' : ''}`);
    ancestors.push(node);
    for (const parameter of node.params) visit(parameter, true);
    functionDepth++;
    visit(node.body);
    functionDepth--;
    ancestors.pop();
    tokens.push(')');
    const body = { start: node.body.start, end: node.body.end };
    outline.functions.push({ start: node.start, end: node.end, from, to: tokens.length, body, name, topLevel });
  }

  /** Line by line, so that a long query or prompt weighs more than one word. */
  function visitText(text: string): void {
    for (const line of text.split(/\r?\n/)) tokens.push(`#${JSON.stringify(line)}`);
  }

  function visit(node: Node, declares = false, isProperty = false): void {
    if (NOT_CODE.has(node.type) || (node.type === 'JSXText' && node.value.trim() === '')) return;
    if (functionDepth === 0 && MEMBERS.has(node.type) && !isWanted(node)) return;
    if (WRAPPERS.has(node.type)) return visitChildren(node, declares);
    if (isFunction(node)) return visitFunction(node);
    if (node.type === 'TemplateElement') return visitText(node.value.raw);
    const token = tokenOf(node, isProperty);
    tokens.push(token);
    if (declares && token[0] === '$') declared.add(token);
    if (token[0] !== '(' && token[0] !== '!') return;
    ancestors.push(node);
    visitChildren(node, declares);
    ancestors.pop();
    tokens.push(')');
  }

  function measure(node: Node): Piece | undefined {
    const from = tokens.length;
    visit(node);
    return tokens.length > from ? { start: node.start, end: node.end, from, to: tokens.length } : undefined;
  }

  const top = statements.filter(isWanted).flatMap((statement) => {
    declared.clear();
    const piece = measure(statement);
    for (let at = piece?.from ?? Infinity; at < tokens.length; at++) {
      if (declared.has(tokens[at]!)) tokens[at] = `$${tokens[at]}`;
    }
    return piece ?? [];
  });
  outline.rows.push(top);
  return outline;
}
