import type { Class, Node } from 'oxc-parser';
import type { ClassFacts } from '../../model/facts.ts';
import type { ParsedFile, Visitor } from '../../model/rule.ts';
import { dottedName, keyName, textOf } from './syntax.ts';
import type { TopLevel } from './top-level.ts';

/** Among a file's words, it says that the file calls a method by a computed name. */
export const COMPUTED_CALL = '[]';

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

  function onComputed(node: Node & { type: 'MemberExpression' }): void {
    const parent = ancestors.at(-1)!;
    if (node.object.type !== 'ThisExpression' && parent.type === 'CallExpression' && parent.callee === node)
      words.add(COMPUTED_CALL);
    if (!/^(ThisExpression|TSAsExpression)$/.test(node.object.type)) return;
    for (const ancestor of ancestors) if (ancestor.type === 'ClassDeclaration') computesNames.add(ancestor);
  }

  function onProperty(node: Node & { type: 'Property' }): void {
    if (ancestors.at(-1)!.type === 'ObjectPattern') onKey(node);
    else if (keyName(node.key) === 'template')
      for (const word of textOf(node.value)?.match(/[\w$]+/g) ?? []) words.add(word);
  }

  const onKey = ({ key }: { key: Node }): void => void (key.type === 'Identifier' && words.add(key.name));
  return {
    'ClassDeclaration:exit': onClass,
    MemberExpression(node) {
      if (node.object.type === 'ThisExpression') onThis(keyName(node.property, node.computed));
      if (!node.computed)
        words.add(node.property.type === 'PrivateIdentifier' ? `#${node.property.name}` : node.property.name);
      else if (node.property.type !== 'Literal') onComputed(node);
    },
    Property: onProperty,
    TSInterfaceDeclaration(node) {
      const bases = node.extends.map(({ expression }) => dottedName(expression));
      if (top.owners.has(node)) found.classes.push({ name: node.id.name, bases, methods: [] });
    },
    TSMethodSignature: onKey,
    TSPropertySignature: onKey,
    TSAbstractMethodDefinition: onKey,
    JSXMemberExpression: (node) => void words.add(node.property.name),
    TSQualifiedName: (node) => void words.add(node.right.name),
    Literal: ({ value }) => void (typeof value === 'string' && NAME.test(value) && words.add(value)),
  };
}
