/** Lists what a function lets its callers choose: its parameters, and the properties of those that are objects. */
import type { Node, ParamPattern } from 'oxc-parser';
import type { CodeContext } from '../../model/rule.ts';
import { dottedName, type FunctionNode } from '../../workspace/facts/syntax.ts';
import { isLiteral, keyOf } from '../syntax.ts';
import { topLevel } from './top-level.ts';

export interface Option {
  name: string;
  /** As in `Calls`. */
  slot: string;
  optional?: true;
  /** Its default is a value that the code works with, not a switch or an empty one. */
  isSetting?: true;
}

function flagsOf(pattern: Node, isMarkedOptional: boolean | undefined): Pick<Option, 'optional' | 'isSetting'> {
  if (pattern.type !== 'AssignmentPattern') return isMarkedOptional ? { optional: true } : {};
  const { right } = pattern;
  const isEmpty = right.type === 'ObjectExpression' && right.properties.length === 0;
  return isEmpty || isLiteral(right, true, false, null) ? { optional: true } : { optional: true, isSetting: true };
}

/** The members of a type that is written in place, or that only this parameter uses. */
function ownMembers(type: Node | undefined, context: CodeContext): Node[] {
  if (type?.type === 'TSTypeLiteral') return type.members;
  const name = type?.type === 'TSTypeReference' && dottedName(type.typeName);
  const declared = name ? topLevel(context.program).find((item) => item.name === name)?.value : undefined;
  if (!name || !declared || context.text.split(name, 4).length > 3) return [];
  if (declared.type === 'TSInterfaceDeclaration') return declared.body.body;
  return declared.type === 'TSTypeAliasDeclaration' ? ownMembers(declared.typeAnnotation, context) : [];
}

function propertiesOf(binding: Node, members: Node[], index: number): Option[] {
  const optionalKeys = new Set(members.filter((member) => 'optional' in member && member.optional).map(keyOf));
  const listed: Node[] = binding.type === 'ObjectPattern' ? binding.properties : members;
  return listed.flatMap((member) => {
    const name = keyOf(member);
    const value = member.type === 'Property' ? member.value : member;
    return name ? [{ name, slot: `${index}.${name}`, ...flagsOf(value, optionalKeys.has(name)) }] : [];
  });
}

function optionsAt(param: ParamPattern, index: number, context: CodeContext): Option[] {
  const plain = param.type === 'TSParameterProperty' ? param.parameter : param;
  if (plain.type === 'RestElement') return [];
  const binding = plain.type === 'AssignmentPattern' ? plain.left : plain;
  const whole = {
    name: dottedName(binding) || 'its options',
    slot: `${index}`,
    ...flagsOf(plain, binding.optional),
  };
  // A default that is not empty supplies properties itself.
  if (whole.isSetting) return [whole];
  return [whole, ...propertiesOf(binding, ownMembers(binding.typeAnnotation?.typeAnnotation, context), index)];
}

export function optionsOf(fn: FunctionNode, context: CodeContext): Option[] {
  const params = fn.params.filter((param) => dottedName(param) !== 'this');
  return params.flatMap((param, index) => optionsAt(param, index, context));
}
