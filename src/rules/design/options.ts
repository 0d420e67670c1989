/** Lists what a function lets its callers choose: its parameters, and the properties of those that are objects. */
import type { Node, ParamPattern, Program } from 'oxc-parser';
import { dottedName, type FunctionNode } from '../../workspace/facts/syntax.ts';
import { isLiteral, keyOf } from '../syntax.ts';
import { topLevel } from './top-level.ts';

export interface Option {
  name: string;
  /** As in `Calls`. */
  slot: string;
  optional: boolean;
  /** Its default is a value that the code works with, not a switch or an empty one. */
  isSetting: boolean;
  at: Node;
}

function isSetting(pattern: Node): boolean {
  if (pattern.type !== 'AssignmentPattern') return false;
  const { right } = pattern;
  return !isLiteral(right, true, false, null) && !(right.type === 'ObjectExpression' && right.properties.length === 0);
}

/** The members of a type that is written in place, or that only this parameter uses. */
function ownMembers(type: Node | undefined, program: Program, text: string): Node[] {
  if (type?.type === 'TSTypeLiteral') return type.members;
  const name = type?.type === 'TSTypeReference' && dottedName(type.typeName);
  const declared = name ? topLevel(program).find((item) => item.name === name)?.value : undefined;
  if (!name || !declared || text.split(name, 4).length > 3) return [];
  if (declared.type === 'TSInterfaceDeclaration') return declared.body.body;
  return declared.type === 'TSTypeAliasDeclaration' ? ownMembers(declared.typeAnnotation, program, text) : [];
}

function propertiesOf(binding: Node, members: Node[], index: number): Option[] {
  const optionalKeys = new Set(members.filter((member) => 'optional' in member && member.optional).map(keyOf));
  const listed: Node[] = binding.type === 'ObjectPattern' ? binding.properties : members;
  return listed.flatMap((at) => {
    const name = keyOf(at);
    const value = at.type === 'Property' ? at.value : at;
    const optional = value.type === 'AssignmentPattern' || optionalKeys.has(name);
    return name ? [{ name, slot: `${index}.${name}`, optional, isSetting: isSetting(value), at }] : [];
  });
}

function optionsAt(param: ParamPattern, index: number, program: Program, text: string): Option[] {
  const plain = param.type === 'TSParameterProperty' ? param.parameter : param;
  if (plain.type === 'RestElement') return [];
  const hasDefault = plain.type === 'AssignmentPattern';
  const binding = hasDefault ? plain.left : plain;
  const optional = hasDefault || Boolean(binding.optional);
  const whole = {
    name: dottedName(binding) || 'its options',
    slot: `${index}`,
    optional,
    isSetting: isSetting(plain),
    at: param,
  };
  // A default that is not empty supplies properties itself.
  if (whole.isSetting) return [whole];
  return [whole, ...propertiesOf(binding, ownMembers(binding.typeAnnotation?.typeAnnotation, program, text), index)];
}

export function optionsOf(fn: FunctionNode, program: Program, text: string): Option[] {
  const params = fn.params.filter((param) => dottedName(param) !== 'this');
  return params.flatMap((param, index) => optionsAt(param, index, program, text));
}
