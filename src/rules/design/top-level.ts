import type { Class, Node, Program } from 'oxc-parser';
import type { Place } from '../../model/finding.ts';
import type { CodeContext } from '../../model/rule.ts';
import { dottedName, isFunction, type FunctionNode } from '../../workspace/facts/syntax.ts';
import { proseAbove } from '../comments.ts';

/** A top-level name with what it stands for: a declaration, or a variable's first value. */
export interface TopLevel<Value extends Node = Node> {
  name: string;
  id: Node;
  value: Value;
  statement: Node;
  /** A variable with a type annotation, or one that can be assigned again. */
  constrained: boolean;
}

/** Where a top-level name is declared, as notes keep it. */
export type Declared = Required<Omit<Place, 'file'>>;

function declaredBy(statement: Node): TopLevel[] {
  const isExport = statement.type === 'ExportNamedDeclaration' || statement.type === 'ExportDefaultDeclaration';
  const node = isExport ? statement.declaration : statement;
  if (node?.type === 'VariableDeclaration') {
    return node.declarations.flatMap(({ id, init }) => {
      if (id.type !== 'Identifier' || !init) return [];
      const constrained = node.kind !== 'const' || Boolean(id.typeAnnotation);
      return [{ name: id.name, id, value: init, statement, constrained }];
    });
  }
  if (!node || !('id' in node) || node.id?.type !== 'Identifier') return [];
  return [{ name: node.id.name, id: node.id, value: node, statement, constrained: false }];
}

const known = new WeakMap<Program, TopLevel[]>();

export function topLevel(program: Program): TopLevel[] {
  if (!known.has(program)) known.set(program, program.body.flatMap(declaredBy));
  return known.get(program)!;
}

export function topLevelClasses(program: Program): TopLevel<Class>[] {
  return topLevel(program).filter((item): item is TopLevel<Class> => item.value.type === 'ClassDeclaration');
}

/** Functions free to change their signature: no overload or annotation sets it, and no old caller is being kept. */
export function freeFunctions(context: CodeContext): TopLevel<FunctionNode>[] {
  const all = topLevel(context.program);
  const overloaded = new Set(all.filter(({ value }) => value.type === 'TSDeclareFunction').map(({ name }) => name));
  return all.filter(
    (item): item is TopLevel<FunctionNode> => isFunction(item.value) && !item.constrained && !overloaded.has(item.name),
  );
}

/** Its comment says that it stays for the sake of old callers, or so that tests can replace it. */
export function isKeptOnPurpose(context: CodeContext, { statement }: TopLevel): boolean {
  return /deprecated|backwards?[- ]compat|\bmock|\bstub|for test/i.test(proseAbove(context, statement));
}

export function declaredAt(context: CodeContext, { name, id, statement }: TopLevel): Declared {
  return { symbol: name, ...context.position(id.start), endLine: context.position(statement.end).line };
}

/** Whether the arguments are the function's own parameters, all of them, unchanged and in order. */
export function forwardsParameters(fn: FunctionNode, args: readonly Node[]): boolean {
  return (
    args.length === fn.params.length &&
    fn.params.every((param, index) => {
      const arg = args[index]!;
      if (param.type === 'Identifier') return dottedName(arg) === param.name;
      if (param.type !== 'RestElement' || param.argument.type !== 'Identifier') return false;
      return arg.type === 'SpreadElement' && dottedName(arg.argument) === param.argument.name;
    })
  );
}

export function isDecorated(node: Class): boolean {
  return node.decorators.length > 0 || node.body.body.some((member) => 'decorators' in member && member.decorators[0]);
}
