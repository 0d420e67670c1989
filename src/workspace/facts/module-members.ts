import type { Node } from 'oxc-parser';
import { escapeRegExp } from '../../model/words.ts';
import { keyName, keysOf, membersTaken } from './syntax.ts';

/** The members that a text reads from a name, unless it spells the name in any other way, even in a comment. */
function membersSpelt(text: string, name: string): string[] | undefined {
  const uses = new RegExp(`(?<!\\w|[\\w)]\\.)${escapeRegExp(name)}(?!\\w)(?:\\??\\.([\\p{ID_Continue}$]+))?`, 'gu');
  const members = new Set<string>();
  for (const [, member] of text.matchAll(uses)) {
    if (member === undefined) return undefined;
    members.add(member);
  }
  return members.size > 0 && !text.includes('eval(') ? [...members] : undefined;
}

/** What is taken from the module that `node` evaluates to: at once, or through the variable that holds it. */
export function membersOfModule(node: Node, ancestors: readonly Node[], text: string): string[] | undefined {
  const [block, declaration, parent] = [ancestors.at(-3), ancestors.at(-2), ancestors.at(-1)];
  if (parent?.type !== 'VariableDeclarator' || parent.id.type !== 'Identifier') return membersTaken(node, parent);
  if (declaration?.type !== 'VariableDeclaration' || block?.type === 'ExportNamedDeclaration') return undefined;
  const isLocal = block?.type === 'BlockStatement' && declaration.kind !== 'var';
  const { start, end } = isLocal ? block : { start: 0, end: text.length };
  return membersSpelt(`${text.slice(start, parent.start)} ${text.slice(parent.end, end)}`, parent.id.name);
}

/** What is taken from the module that an `import()` gives, by `await` or by `then`. */
export function membersOfPromise(ancestors: readonly Node[], text: string): string[] | undefined {
  const [call, parent] = [ancestors.at(-2), ancestors.at(-1)];
  if (parent?.type === 'AwaitExpression') return membersOfModule(parent, ancestors.slice(0, -1), text);
  const isThen = parent?.type === 'MemberExpression' && keyName(parent.property, parent.computed) === 'then';
  const callback = isThen && call?.type === 'CallExpression' && call.callee === parent ? call.arguments[0] : undefined;
  const [module] = callback?.type === 'ArrowFunctionExpression' ? callback.params : [];
  if (module?.type === 'ObjectPattern') return keysOf(module);
  return module?.type === 'Identifier' ? membersSpelt(text.slice(module.end, callback!.end), module.name) : undefined;
}
