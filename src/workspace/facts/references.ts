import type { Node } from 'oxc-parser';
import type { Declaration, Import, ImportedName } from '../../model/facts.ts';
import type { ParsedFile, Visitor } from '../../model/rule.ts';
import { namesInMarkup } from './component.ts';
import { membersTaken } from './syntax.ts';
import type { TopLevel } from './top-level.ts';

const TYPE_PARENTS = new Set([
  'TSTypeReference',
  'TSQualifiedName',
  'TSTypeQuery',
  'TSInterfaceHeritage',
  'TSClassImplements',
]);
const DOC_TYPE = /@\w+\s*\{[^\n]*\}/g;

/** Whether an identifier refers to a binding, and is not a property, a label or part of an import or export list. */
function isReference(node: Node, parent: Node): boolean {
  if (parent.type === 'MemberExpression') return parent.computed || parent.object === node;
  if (parent.type === 'JSXMemberExpression') return parent.object === node;
  if (parent.type === 'TSQualifiedName') return parent.left === node;
  if ('key' in parent && parent.key === node)
    return 'computed' in parent ? parent.computed || ('shorthand' in parent && parent.shorthand) : false;
  if (parent.type === 'ExportDefaultDeclaration' || parent.type === 'JSXAttribute') return false;
  return !parent.type.endsWith('Specifier') && !('id' in parent && parent.id === node);
}

/** The declarations that the top-level node around the current one makes. */
export function ownersOf(top: TopLevel, ancestors: readonly Node[]): Declaration[] | undefined {
  // Program, export, declaration, declarator.
  for (let depth = 1; depth <= 3 && depth < ancestors.length; depth++) {
    const owners = top.owners.get(ancestors[depth]!);
    if (owners) return owners;
  }
  return undefined;
}

/**
 * Finds which top-level names each declaration mentions. Shadowing is not resolved: a local of the same name counts
 * as a use, which can only keep code alive.
 */
export function collectReferences(
  context: ParsedFile,
  top: TopLevel,
  imports: readonly Import[],
): { visitor: Visitor; finish(markup: string | undefined): string[] } {
  const { ancestors } = context;
  const imported = new Map<string, ImportedName>();
  for (const name of imports.flatMap(({ names }) => names)) if (name.local) imported.set(name.local, name);
  const uses = new Map<Declaration | undefined, Set<string>>();
  const values = new Set(top.exports.map(({ local }) => local));
  let hasDecorators = false;

  function record(owner: Declaration | undefined, name: string, members: string[] | undefined): void {
    const found = uses.get(owner) ?? new Set();
    uses.set(owner, found);
    if (imported.get(name)?.name !== '*' || !members) found.add(name);
    else for (const member of members) found.add(`${name}.${member}`);
  }

  function recordAtRoot(name: string, member?: string): void {
    if (!imported.has(name) && !top.declarations.has(name)) return;
    record(undefined, name, member ? [member] : undefined);
  }

  function onName(node: Node & { name: string }): void {
    if (!imported.has(node.name) && !top.declarations.has(node.name)) return;
    const parent = ancestors.at(-1)!;
    if (!isReference(node, parent)) return;
    const members = membersTaken(node, parent);
    for (const owner of ownersOf(top, ancestors) ?? [undefined]) record(owner, node.name, members);
    if (!TYPE_PARENTS.has(parent.type) || ancestors[1]?.type === 'TSImportEqualsDeclaration') values.add(node.name);
  }

  /** The classic JSX transform calls these without the file naming them. */
  function onJsx(): void {
    for (const name of ['React', 'h', 'jsx', 'Fragment']) {
      if (!imported.has(name)) continue;
      for (const owner of ownersOf(top, ancestors) ?? [undefined]) record(owner, name, undefined);
      values.add(name);
    }
  }

  function finish(markup: string | undefined): string[] {
    const isTyped = /\.[cm]?tsx?$/.test(context.file);
    for (const { name, member } of namesInMarkup(markup ?? '')) recordAtRoot(name, member);
    for (const { value } of isTyped ? [] : context.comments) {
      for (const { name, member } of namesInMarkup(value.match(DOC_TYPE)?.join(' ') ?? '')) recordAtRoot(name, member);
    }
    // With decorators, the compiler may keep a type's class for metadata.
    if (isTyped && !hasDecorators) for (const [local, name] of imported) if (!values.has(local)) name.typeOnly = true;
    const everyUse = [...new Set([...uses.values()].flatMap((names) => [...names]))];
    for (const [local, name] of imported) {
      if (name.name !== '*' || everyUse.includes(local) || top.exports.some((each) => each.local === local)) continue;
      const members = everyUse.filter((use) => use.startsWith(`${local}.`)).map((use) => use.slice(local.length + 1));
      if (members.length > 0) name.members = members;
    }
    for (const [owner, names] of uses) if (owner) owner.uses = [...names].filter((name) => name !== owner.name);
    return [...(uses.get(undefined) ?? [])];
  }

  const onDecorator = (): void => void (hasDecorators = true);
  return {
    visitor: {
      Identifier: onName,
      JSXIdentifier: onName,
      JSXOpeningElement: onJsx,
      JSXFragment: onJsx,
      Decorator: onDecorator,
    },
    finish,
  };
}
