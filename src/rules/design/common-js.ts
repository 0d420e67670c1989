/** The bindings that CommonJS makes at the top level of a file, in its plain spellings. */
import type { Node, Program } from 'oxc-parser';
import type { CodeContext } from '../../model/rule.ts';
import { dottedName } from '../../workspace/facts/syntax.ts';
import { keyOf } from '../syntax.ts';
import { topLevel } from './top-level.ts';

export interface ExportedName {
  name: string;
  local: string;
}

/** `name` is `*` for the whole module. `line` ties it to its edge of the graph. */
export interface RequiredName extends ExportedName {
  line: number;
}

const EXPORT = /^(?:module\.exports|(?:module\.)?exports\.([\w$]+))$/;

export function requiredBy({ program, position }: CodeContext): RequiredName[] {
  const declarators = program.body.flatMap((node) => (node.type === 'VariableDeclaration' ? node.declarations : []));
  return declarators.flatMap(({ id, init }) => {
    if (init?.type !== 'CallExpression' || dottedName(init.callee) !== 'require') return [];
    const { line } = position(init.start);
    if (id.type !== 'ObjectPattern') return [{ name: '*', local: dottedName(id), line }];
    return id.properties.map((part) => ({
      name: keyOf(part) ?? '',
      local: part.value ? dottedName(part.value) : '',
      line,
    }));
  });
}

function assigned(statement: Node): [name: string | undefined, value: Node][] {
  if (statement.type !== 'ExpressionStatement' || statement.expression.type !== 'AssignmentExpression') return [];
  const { left, right } = statement.expression;
  const match = EXPORT.exec(dottedName(left));
  if (!match) return [];
  if (match[1] || right.type !== 'ObjectExpression') return [[match[1] ?? 'default', right]];
  return right.properties.flatMap((part) => (part.type === 'Property' ? [[keyOf(part), part.value]] : []));
}

/** The file's own functions and classes that it exports, by the identifier that does so. */
export function commonJsExports(program: Program): Map<Node, ExportedName> {
  const exported = new Map<Node, ExportedName>();
  const own = new Set(topLevel(program).flatMap(({ name, value }) => (/Function|Class/.test(value.type) ? name : [])));
  for (const [name, value] of program.body.flatMap(assigned)) {
    const local = dottedName(value);
    if (name && own.has(local)) exported.set(value, { name, local });
  }
  return exported;
}
