import type { Node } from 'oxc-parser';
import type { Declaration, Export, Import } from '../../model/facts.ts';
import type { ParsedFile } from '../../model/rule.ts';
import { hasEffects, type PurityScope } from './effects.ts';
import { labelledBy } from './labels.ts';
import { boundNames, keyName } from './syntax.ts';

export interface TopLevel {
  declarations: Map<string, Declaration>;
  exports: Export[];
  /** What each top-level node declares. */
  owners: Map<Node, Declaration[]>;
  /** It has statements that run when the file is loaded. */
  runsCode: boolean;
  /** It adds to the global scope or to another module's types. */
  ambient: boolean;
}

const KINDS: Partial<Record<Node['type'], Declaration['kind']>> = {
  FunctionDeclaration: 'function',
  TSDeclareFunction: 'function',
  ClassDeclaration: 'class',
  TSEnumDeclaration: 'enum',
  TSInterfaceDeclaration: 'interface',
  TSTypeAliasDeclaration: 'type',
  TSModuleDeclaration: 'namespace',
};

const DOES_NOTHING = new Set([
  'ImportDeclaration',
  'ExportAllDeclaration',
  'TSImportEqualsDeclaration',
  'EmptyStatement',
]);

function namespaceHasEffects(node: Node & { type: 'TSModuleDeclaration' }): boolean {
  const statements = node.body?.body ?? [];
  return statements.some((statement) => {
    const inner = statement.type === 'ExportNamedDeclaration' ? statement.declaration : statement;
    return inner !== null && !/^(TS(?!Module|Enum)|FunctionDeclaration)/.test(inner.type);
  });
}

/** A function can be called above its declaration. */
function hoistedName(statement: Node): string[] {
  const node = 'declaration' in statement ? statement.declaration : statement;
  return node?.type === 'FunctionDeclaration' && node.id ? [node.id.name] : [];
}

/** Reads what a file declares and exports, without looking inside any of it. */
export function readTopLevel({ program, comments, text, position }: ParsedFile, imports: readonly Import[]): TopLevel {
  const top: TopLevel = { declarations: new Map(), exports: [], owners: new Map(), runsCode: false, ambient: false };
  const imported = new Map(
    imports.flatMap(({ specifier, names }) => names.map(({ local, name }) => [local, { specifier, name }] as const)),
  );
  const hoisted = new Set(program.body.flatMap(hoistedName));
  const isOwn = (name: string): boolean => top.declarations.has(name) || hoisted.has(name);
  const scope: PurityScope = { text, sourceOf: (name) => (isOwn(name) ? 'local' : imported.get(name)) };
  const tagsAt = new Map<number, string[]>();
  for (const { value, end } of comments) {
    const tags = value.match(/@[a-z]+/gi);
    if (tags) tagsAt.set(end + Math.max(text.slice(end, end + 200).search(/\S/), 0), [...new Set(tags)]);
  }

  function declare(owner: Node, name: string, kind: Declaration['kind'], effects: boolean): Declaration {
    const endLine = position(owner.end).line;
    const declaration = top.declarations.get(name) ?? {
      name,
      kind,
      line: position(owner.start).line,
      endLine,
      uses: [],
    };
    declaration.endLine = endLine;
    // A type and a value may share a name; the value is what exists at run time.
    if (declaration.kind === 'type' || declaration.kind === 'interface') declaration.kind = kind;
    if (effects) declaration.effects = true;
    top.declarations.set(name, declaration);
    top.owners.set(owner, [...(top.owners.get(owner) ?? []), declaration]);
    return declaration;
  }

  /** Returns the names declared, each with the node that spells it. */
  function readDeclaration(node: Node): [string, Node][] {
    if (node.type === 'VariableDeclaration') {
      return node.declarations.flatMap((declarator) => {
        // A pattern may run getters, iterators and defaults.
        const effects =
          declarator.id.type !== 'Identifier' || node.kind.endsWith('using') || hasEffects(declarator.init, scope);
        const ids = boundNames(declarator.id);
        top.runsCode ||= ids.length === 0;
        return ids.map((id): [string, Node] => [declare(declarator, id.name, 'variable', effects).name, id]);
      });
    }
    const kind = KINDS[node.type];
    if (node.type === 'TSModuleDeclaration' && (node.kind === 'global' || node.id.type !== 'Identifier'))
      top.ambient = true;
    else if (kind) {
      const id = (node as { id: (Node & { name: string }) | null }).id;
      const effects = node.type === 'TSModuleDeclaration' ? namespaceHasEffects(node) : hasEffects(node, scope);
      return [[declare(node, id?.name ?? 'default', kind, effects).name, id ?? node]];
    } else top.runsCode ||= !DOES_NOTHING.has(node.type) && !('directive' in node && node.directive);
    return [];
  }

  function addExport(statement: Node, name: string, local: string, at: Node): void {
    const tags = [statement, at].flatMap(({ start }) => tagsAt.get(start) ?? []);
    top.exports.push({ name, local, ...(tags.length > 0 && { tags }), ...position(at.start) });
  }

  function readDefault(statement: Node, node: Node): void {
    if (node.type === 'Identifier') return addExport(statement, 'default', node.name, statement);
    const local = KINDS[node.type]
      ? readDeclaration(node)[0]![0]
      : declare(node, 'default', 'variable', hasEffects(node, scope)).name;
    addExport(statement, 'default', local, statement);
  }

  for (const statement of program.body) {
    const labelled = top.declarations.get(labelledBy(statement, scope) ?? '');
    if (labelled) top.owners.set(statement, [labelled]);
    else if (statement.type === 'ExportDefaultDeclaration') readDefault(statement, statement.declaration);
    else if (statement.type !== 'ExportNamedDeclaration') readDeclaration(statement);
    else if (statement.declaration) {
      for (const [name, id] of readDeclaration(statement.declaration)) addExport(statement, name, name, id);
    } else if (!statement.source) {
      for (const node of statement.specifiers)
        addExport(statement, keyName(node.exported)!, keyName(node.local)!, node);
    }
  }
  top.exports = settleExports(top);
  return top;
}

/** One export a name, however many overloads spell it, and marked where it is only a type. */
function settleExports({ exports, declarations }: TopLevel): Export[] {
  const byName = new Map<string, Export>();
  for (const found of exports) {
    const kind = declarations.get(found.local)?.kind;
    if (!byName.has(found.name))
      byName.set(found.name, kind === 'type' || kind === 'interface' ? { ...found, isType: true } : found);
  }
  return [...byName.values()];
}
