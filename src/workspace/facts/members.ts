import type { Class, Node } from 'oxc-parser';
import type { ClassFacts } from '../../model/facts.ts';
import type { ParsedFile, Visitor } from '../../model/rule.ts';
import { dottedName, keyName } from './syntax.ts';
import type { TopLevel } from './top-level.ts';

const NAME = /^[A-Za-z_$][\w$]{0,60}$/;

function isDecorated(node: Node): boolean {
  return 'decorators' in node && Boolean(node.decorators?.length);
}

/**
 * Collects the methods of top-level classes, and every word that could name a method: properties read, keys and
 * plain strings. A method whose name is no such word anywhere has no caller, whatever the types are.
 */
export function collectMembers(
  { ancestors, position }: ParsedFile,
  top: TopLevel,
  found: { classes: ClassFacts[]; words: Set<string> },
): Visitor {
  const { words } = found;
  const computesNames = new Set<Node>();

  function onClass(node: Class): void {
    if (!node.id || !top.owners.has(node) || node.declare || isDecorated(node) || computesNames.has(node)) return;
    const bases = [node.superClass, ...(node.implements ?? []).map(({ expression }) => expression)];
    const methods = node.body.body.flatMap((member) => {
      if (member.type !== 'MethodDefinition' || member.kind === 'constructor' || member.override || isDecorated(member))
        return [];
      const name =
        member.key.type === 'PrivateIdentifier' ? `#${member.key.name}` : keyName(member.key, member.computed);
      if (!name || !member.value.body) return [];
      const hidden = member.accessibility === 'private' || name.startsWith('#');
      return [{ name, hidden, ...position(member.key.start), endLine: position(member.end).line }];
    });
    found.classes.push({
      name: node.id.name,
      bases: bases.flatMap((base) => (base ? [dottedName(base)] : [])),
      methods,
    });
  }

  /** In `ns.run()`, a top-level function gets its own module as `this`. */
  function onThis(name: string | undefined): void {
    if (ancestors.some(({ type }) => type === 'ClassBody' || type === 'ObjectExpression')) return;
    for (const exported of top.exports) if (exported.name === name) exported.onThis = true;
  }

  const onKey = ({ key }: { key: Node }): void => void (key.type === 'Identifier' && words.add(key.name));
  return {
    'ClassDeclaration:exit': onClass,
    MemberExpression(node) {
      if (node.object.type === 'ThisExpression') onThis(keyName(node.property, node.computed));
      if (!node.computed)
        words.add(node.property.type === 'PrivateIdentifier' ? `#${node.property.name}` : node.property.name);
      else if (node.property.type !== 'Literal' && /^(ThisExpression|TSAsExpression)$/.test(node.object.type)) {
        for (const ancestor of ancestors) if (ancestor.type === 'ClassDeclaration') computesNames.add(ancestor);
      }
    },
    Property: (node) => void (ancestors.at(-1)!.type === 'ObjectPattern' && onKey(node)),
    TSMethodSignature: onKey,
    TSPropertySignature: onKey,
    TSAbstractMethodDefinition: onKey,
    JSXMemberExpression: (node) => void words.add(node.property.name),
    TSQualifiedName: (node) => void words.add(node.right.name),
    Literal: ({ value }) => void (typeof value === 'string' && NAME.test(value) && words.add(value)),
  };
}
