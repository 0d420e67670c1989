import type { Node } from 'oxc-parser';
import type { Declaration, Import, ImportedName } from '../../model/facts.ts';
import type { ParsedFile, Visitor } from '../../model/rule.ts';
import { escapeRegExp } from '../../model/words.ts';
import { namesInMarkup } from './component.ts';
import { shadowing } from './scopes.ts';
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

/** Whether the text spells a name once only, comments included. */
function isSpeltOnce(text: string, name: string): boolean {
  return text.split(new RegExp(`(?<!\\w)${escapeRegExp(name)}(?!\\w)`), 3).length === 2;
}

/** Finds which top-level names each declaration mentions, and notes on each imported name how it is used. */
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
  const isShadowed = shadowing(ancestors);
  /** The members taken from each import, and the imports that are also used as a whole. */
  const taken = new Map<string, Set<string>>();
  const whole = new Set(values);
  let hasDecorators = false;
  let hasJsx = false;

  function record(owner: Declaration | undefined, name: string, members: string[] | undefined): void {
    const found = uses.get(owner) ?? new Set();
    uses.set(owner, found);
    if (!members) whole.add(name);
    else if (imported.has(name) && !whole.has(name)) {
      if (!taken.has(name)) taken.set(name, new Set());
      for (const member of members) taken.get(name)!.add(member);
    }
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
    const isType = TYPE_PARENTS.has(parent.type);
    // A parameter hides no type, and nothing from its own decorator.
    if (!isType && !(hasDecorators && ancestors.some(({ type }) => type === 'Decorator')) && isShadowed(node.name))
      return;
    const members = membersTaken(node, parent);
    for (const owner of ownersOf(top, ancestors) ?? [undefined]) record(owner, node.name, members);
    if (!isType || ancestors[1]?.type === 'TSImportEqualsDeclaration') values.add(node.name);
  }

  /** The classic JSX transform calls these without the file naming them. */
  function onJsx(): void {
    hasJsx = true;
    for (const name of ['React', 'h', 'jsx', 'Fragment']) {
      if (!imported.has(name)) continue;
      for (const owner of ownersOf(top, ancestors) ?? [undefined]) record(owner, name, undefined);
      values.add(name);
    }
  }

  function describeImports(canBeIdle: boolean): void {
    for (const [local, name] of imported) {
      if (whole.has(local)) continue;
      if (taken.get(local)?.size) name.members = [...taken.get(local)!];
      else if (canBeIdle && name.name !== '*' && isSpeltOnce(context.text, local)) name.idle = true;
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
    // Settings may name any import as the JSX factory.
    describeImports(context.role === 'source' && !hasJsx && markup === undefined);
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
