/**
 * Notes how each file uses its top-level names and imports. Scopes are not tracked: a local name that shadows one of
 * them counts as a use, which can only hold a finding back.
 */
import type { MemberExpression, Node, Program } from 'oxc-parser';
import type { CodeContext, Visitor } from '../../model/rule.ts';
import { dottedName, isFunction, type FunctionNode } from '../../workspace/facts/syntax.ts';
import type { Rule } from '../rule.ts';
import { keyOf, PRODUCTION, statementsOf } from '../syntax.ts';
import { addCall, addElement, type Calls } from './calls.ts';
import { commonJsExports, requiredBy, type ExportedName, type RequiredName } from './common-js.ts';
import { topLevel } from './top-level.ts';

export interface Signature {
  name: string;
  /** How many arguments it reads. */
  arity: number;
  async?: boolean;
  generic?: boolean;
  /** It gives a result. */
  returns?: boolean;
}

/** Names are as the file writes them. A member of a namespace import is `ns.member`. */
export interface Survey {
  functions: Signature[];
  calls: [name: string, Calls][];
  /** Passed, stored, tested or changed: used in some way that we cannot follow. */
  escapes: string[];
  /** Each class or interface that extends or implements a name. */
  heirs: [base: string, heir: string][];
  /** CommonJS, whose bindings the import graph does not hold. */
  required: RequiredName[];
  exported: ExportedName[];
}

const ANY_ARITY = 99;
const LOSES_TRACK = /^(?:call|apply|bind|prototype|set|add|push|unshift|splice)$/;
const TYPESCRIPT_VALUE = /^TS(?:TypeQuery|\w+Expression|TypeAssertion|ExportAssignment)$/;

/** Each name to follow, and whether it stands for a whole module. */
function namesIn(program: Program, required: readonly RequiredName[]): Map<string, boolean> {
  const names = new Map<string, boolean>();
  for (const { name, value } of topLevel(program)) if (value.type !== 'Literal') names.set(name, false);
  for (const { local, name } of required) names.set(local, name === '*');
  for (const statement of program.body) {
    if (statement.type !== 'ImportDeclaration') continue;
    for (const { local, type } of statement.specifiers) names.set(local.name, type === 'ImportNamespaceSpecifier');
  }
  return names;
}

function signatureOf(name: string, fn: FunctionNode): Signature {
  const arity = fn.params.at(-1)?.type === 'RestElement' ? ANY_ARITY : fn.params.length;
  const returns = fn.expression || statementsOf(fn).some((node) => node.type === 'ReturnStatement' && node.argument);
  return {
    name,
    arity,
    returns: returns || undefined,
    async: fn.async || undefined,
    generic: fn.typeParameters ? true : undefined,
  };
}

function memberEscapes(member: MemberExpression, outer: Node | undefined): boolean {
  if (member.computed) return outer?.type === 'AssignmentExpression' && outer.left === member;
  return LOSES_TRACK.test(keyOf(member) ?? '');
}

/** Whether `node`, whose parent is `ancestors[depth]`, hands its value to code that we do not follow. */
function escapes(node: Node, ancestors: readonly Node[], depth: number): boolean {
  const parent = ancestors[depth]!;
  const outer = ancestors[depth - 1];
  switch (parent.type) {
    case 'MemberExpression':
      return parent.object === node ? memberEscapes(parent, outer) : parent.computed;
    case 'Property':
      return parent.value === node && outer?.type !== 'ObjectPattern';
    case 'MethodDefinition':
    case 'PropertyDefinition':
      return parent.value === node;
    case 'VariableDeclarator':
      return parent.init === node;
    case 'FunctionDeclaration':
    case 'ClassDeclaration':
    case 'ImportSpecifier':
    case 'ImportDefaultSpecifier':
    case 'ImportNamespaceSpecifier':
    case 'ExportSpecifier':
    case 'ExportDefaultDeclaration':
      return false;
    default:
      return !parent.type.startsWith('TS') || TYPESCRIPT_VALUE.test(parent.type);
  }
}

/** The class or interface that extends or implements `node`. */
function heirOf(node: Node, parent: Node, outer: Node | undefined): string | undefined {
  const isClause = parent.type === 'TSClassImplements' || parent.type === 'TSInterfaceHeritage';
  const heir = isClause ? outer : 'superClass' in parent && parent.superClass === node && parent;
  if (!heir) return undefined;
  return ('id' in heir && heir.id && dottedName(heir.id)) || 'an unnamed class';
}

function visit(context: CodeContext<Survey>): Visitor {
  const required = requiredBy(context);
  const names = namesIn(context.program, required);
  const exported = commonJsExports(context.program);
  const calls = new Map<string, Calls>();
  const escaped = new Set<string>();
  const heirs: Survey['heirs'] = [];

  const callsOf = (name: string): Calls => calls.get(name) ?? calls.set(name, { count: 0, slots: {} }).get(name)!;

  function record(name: string, node: Node, depth: number): void {
    const parent = context.ancestors[depth]!;
    const heir = heirOf(node, parent, context.ancestors[depth - 1]);
    if (heir) heirs.push([name, heir]);
    else if ((parent.type === 'CallExpression' || parent.type === 'NewExpression') && parent.callee === node) {
      addCall(callsOf(name), parent.arguments);
    } else if (!exported.has(node) && escapes(node, context.ancestors, depth)) escaped.add(name);
  }

  return {
    Identifier(node) {
      const isNamespace = names.get(node.name);
      if (isNamespace === undefined) return;
      const depth = context.ancestors.length - 1;
      const parent = context.ancestors[depth]!;
      if (!isNamespace || parent.type !== 'MemberExpression' || parent.object !== node) record(node.name, node, depth);
      else if (parent.computed) escaped.add(node.name);
      else record(`${node.name}.${keyOf(parent)}`, parent, depth - 1);
    },
    JSXOpeningElement(node) {
      const name = context.text.slice(node.name.start, node.name.end);
      if (names.has(name) || names.get(name.split('.')[0]!)) addElement(callsOf(name), node);
    },
    'Program:exit'(program) {
      const functions = PRODUCTION.includes(context.role)
        ? topLevel(program).flatMap(({ name, value }) => (isFunction(value) ? [signatureOf(name, value)] : []))
        : [];
      context.note({
        functions,
        calls: [...calls],
        escapes: [...escaped],
        heirs,
        required,
        exported: [...exported.values()],
      });
    },
  };
}

export const survey: Rule<Survey> = {
  id: 'design/survey',
  severity: 'off',
  summary: 'Notes how top-level names are used, for the rules that need it.',
  reason: 'It reports nothing itself.',
  // What any other file imports counts as escaping.
  roles: [...PRODUCTION, 'test'],
  visit,
};
