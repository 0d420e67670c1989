import { readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Node } from 'oxc-parser';
import { parseCode } from '../../workspace/facts/parse.ts';
import { dottedName, keyName } from '../../workspace/facts/syntax.ts';

const MAX_DEPTH = 40;

const isText = (value: unknown): value is string => typeof value === 'string';
const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

interface Scope {
  file: string;
  constants: Map<string, Node>;
  depth: number;
}

function valueOfCall(node: Node & { type: 'CallExpression' | 'NewExpression' }, scope: Scope): unknown {
  const name = dottedName(node.callee).replace(/^.*\./, '');
  const args = node.arguments.map((argument) => valueOf(argument, scope));
  if (name === 'cwd') return path.dirname(scope.file);
  if (args.length > 0 && args.every(isText)) {
    const [first = '', second] = args;
    if (name === 'join') return path.join(...args);
    if (name === 'resolve')
      return dottedName(node.callee) === 'require.resolve' ? first : path.resolve(path.dirname(scope.file), ...args);
    if (name === 'dirname') return path.dirname(first);
    if (name === 'URL') return second?.startsWith('file:') ? new URL(first, second).href : undefined;
    if (name === 'fileURLToPath') return first.startsWith('file:') ? fileURLToPath(first) : undefined;
  }
  // `defineConfig`, `mergeConfig` and `withPlugin` wrappers all give back more or less what they are given.
  const objects = args.filter(isObject);
  if (!/config|^(define|with|merge)|^$/i.test(name) || objects.length === 0) return undefined;
  return objects.length === 1 ? objects[0] : Object.assign({}, ...objects);
}

function valueOfObject(node: Node & { type: 'ObjectExpression' }, scope: Scope): Record<string, unknown> {
  const entries = node.properties.flatMap((property): [string, unknown][] => {
    if (property.type === 'SpreadElement') {
      const spread = valueOf(property.argument, scope);
      return isObject(spread) ? Object.entries(spread) : [];
    }
    const key = keyName(property.key, property.computed);
    const value = valueOf(property.value, scope);
    return key === undefined || value === undefined ? [] : [[key, value]];
  });
  return Object.fromEntries(entries);
}

function valueOfBody(statements: readonly Node[], scope: Scope): unknown {
  let result: Node | null | undefined;
  for (const each of statements) {
    const statement = each.type === 'ExportNamedDeclaration' ? each.declaration : each;
    if (statement?.type === 'VariableDeclaration') {
      for (const { id, init } of statement.declarations)
        if (id.type === 'Identifier' && init) scope.constants.set(id.name, init);
    } else if (statement?.type === 'ReturnStatement') result = statement.argument;
    else if (statement?.type === 'ExportDefaultDeclaration') result = statement.declaration;
    else if (statement?.type === 'ExpressionStatement' && statement.expression.type === 'AssignmentExpression') {
      if (dottedName(statement.expression.left) === 'module.exports') result = statement.expression.right;
    }
  }
  return valueOf(result, scope);
}

function valueOfName(node: Node & { type: 'Identifier' | 'MemberExpression' }, scope: Scope): unknown {
  const name = dottedName(node);
  if (name === '__dirname' || name === 'import.meta.dirname') return path.dirname(scope.file);
  if (name === 'import.meta.url') return pathToFileURL(scope.file).href;
  if (node.type === 'Identifier') return valueOf(scope.constants.get(name), scope);
  const object = valueOf(node.object, scope);
  const key = keyName(node.property, node.computed) ?? '';
  if (key === 'pathname' && isText(object) && object.startsWith('file:')) return fileURLToPath(object);
  return isObject(object) ? object[key] : undefined;
}

function valueOf(node: Node | null | undefined, outer: Scope): unknown {
  if (!node || outer.depth > MAX_DEPTH) return undefined;
  const scope = { ...outer, depth: outer.depth + 1 };
  switch (node.type) {
    case 'Literal':
      return node.value;
    case 'TemplateLiteral': {
      const parts = node.quasis.flatMap(({ value }, index) => [
        index > 0 ? valueOf(node.expressions[index - 1], scope) : '',
        value.cooked,
      ]);
      return parts.every(isText) ? parts.join('') : undefined;
    }
    case 'ArrayExpression':
      return node.elements
        .flatMap((item) => (item?.type === 'SpreadElement' ? valueOf(item.argument, scope) : [valueOf(item, scope)]))
        .filter((item) => item !== undefined);
    case 'ObjectExpression':
      return valueOfObject(node, scope);
    case 'Identifier':
    case 'MemberExpression':
      return valueOfName(node, scope);
    case 'CallExpression':
    case 'NewExpression':
      return valueOfCall(node, scope);
    case 'ArrowFunctionExpression':
    case 'FunctionExpression':
    case 'FunctionDeclaration':
      return valueOf(node.body, scope);
    case 'BlockStatement':
      return valueOfBody(node.body, scope);
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
      return valueOf(node.expression, scope);
    default:
      return undefined;
  }
}

/**
 * What a tool's config exports, as far as that can be read without running it. Running it would need its packages, so
 * findings would depend on whether they are installed. What is left unread falls back to the tool's defaults, and
 * every path that the file spells is kept alive regardless.
 */
export function readConfigStatically(file: string): unknown {
  const { program } = parseCode(file, readFileSync(file, 'utf8'));
  return valueOfBody(program.body, { file, constants: new Map(), depth: 0 }) ?? {};
}
