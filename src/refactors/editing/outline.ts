import { Project, ts } from 'ts-morph';
import { append } from '../../model/collections.ts';
import { LABEL } from '../../workspace/facts/labels.ts';
import { refuse } from './refusal.ts';

/** A mention of a top-level or global name. */
export interface Reference {
  name: string;
  node: ts.Identifier;
  /** The binding, or else the top-level statement, that holds it. */
  owner: ts.Node;
}

/** One text of a code file, parsed and bound on its own. */
export interface Outline {
  file: string;
  text: string;
  source: ts.SourceFile;
  /** What makes each top-level name: declarations, declarators and parts of imports. An unnamed one is `default`. */
  bindings: ReadonlyMap<string, readonly ts.Node[]>;
  references(): readonly Reference[];
  /** The parameter or local that `name` would mean at a node, if it would mean one. */
  localAt(node: ts.Node, name: string): ts.Symbol | undefined;
}

/** Whether it is JavaScript or TypeScript throughout, unlike a Vue, Svelte or Astro file. */
export const isScript = (file: string): boolean => /\.(?:[cm]?[jt]s|[jt]sx)$/.test(file);
export const isTypeScript = (file: string): boolean => /\.(?:[cm]?ts|tsx)$/.test(file);

export function hasModifier(node: ts.Node, kind: ts.SyntaxKind): boolean {
  return ts.canHaveModifiers(node) && (ts.getModifiers(node) ?? []).some((modifier) => modifier.kind === kind);
}

export function statementOf(node: ts.Node): ts.Statement {
  return ts.findAncestor(node, ({ parent }) => ts.isSourceFile(parent)) as ts.Statement;
}

/** A node and all below it, documentation comments included. */
export function descendants(root: ts.Node): ts.Node[] {
  const found: ts.Node[] = [];
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    found.push(node);
    const children: ts.Node[] = [...((node as { jsDoc?: ts.Node[] }).jsDoc ?? [])];
    node.forEachChild((child) => void children.push(child));
    for (const child of children.toReversed()) pending.push(child);
  }
  return found;
}

function namesIn(pattern: ts.BindingName): string[] {
  if (ts.isIdentifier(pattern)) return [pattern.text];
  return pattern.elements.flatMap((element) => (ts.isBindingElement(element) ? namesIn(element.name) : []));
}

function importedBy({ importClause }: ts.ImportDeclaration): [string, ts.Node][] {
  const { name, namedBindings: named } = importClause ?? {};
  const parts = named && ts.isNamedImports(named) ? named.elements : named ? [named] : [];
  const bound = parts.map((part): [string, ts.Node] => [part.name.text, part]);
  return name ? [[name.text, name], ...bound] : bound;
}

function boundBy(statement: ts.Statement): [string, ts.Node][] {
  if (ts.isImportDeclaration(statement)) return importedBy(statement);
  if (ts.isVariableStatement(statement)) {
    return statement.declarationList.declarations.flatMap((node) =>
      namesIn(node.name).map((name): [string, ts.Node] => [name, node]),
    );
  }
  if (ts.isExportAssignment(statement)) {
    return statement.isExportEquals || ts.isIdentifier(statement.expression) ? [] : [['default', statement]];
  }
  const { name } = statement as ts.DeclarationStatement;
  if (!name) return hasModifier(statement, ts.SyntaxKind.DefaultKeyword) ? [['default', statement]] : [];
  const isAugmentation = !ts.isIdentifier(name) || (statement.flags & ts.NodeFlags.GlobalAugmentation) !== 0;
  return isAugmentation ? [] : [[name.text, statement]];
}

/** The name that a statement such as `Button.displayName = 'Button'` belongs to. */
function labelledBy(statement: ts.Statement): string | undefined {
  const assignment = ts.isExpressionStatement(statement) ? statement.expression : undefined;
  return assignment && ts.isBinaryExpression(assignment) ? LABEL.exec(assignment.left.getText())?.[1] : undefined;
}

/** Whether an identifier stands for a binding, and is not a property, a label or the name being declared. */
export function isReference(node: ts.Identifier): boolean {
  const { parent } = node;
  if (ts.isExportSpecifier(parent)) {
    return !parent.parent.parent.moduleSpecifier && (parent.propertyName ?? parent.name) === node;
  }
  if (ts.isShorthandPropertyAssignment(parent) || ts.isJSDocLinkLike(parent) || ts.isJSDocNameReference(parent)) {
    return true;
  }
  if (ts.isQualifiedName(parent)) return parent.left === node;
  const roles = parent as ts.Node &
    Partial<Record<'name' | 'propertyName' | 'label' | 'qualifier' | 'tagName', ts.Node>>;
  if (roles.tagName === node) return /^[^a-z]/.test(node.text);
  return ![roles.name, roles.propertyName, roles.label, roles.qualifier].includes(node);
}

/** Whether the compiler erases the mention. A class's `extends` clause is not erased. */
export function isInType(node: ts.Node): boolean {
  const isErased = (ancestor: ts.Node): boolean =>
    ts.isPartOfTypeNode(ancestor) || ts.isJSDoc(ancestor) || ts.isTypeOnlyExportDeclaration(ancestor);
  return ts.findAncestor(node, isErased) !== undefined;
}

function meaningAt(node: ts.Node): ts.SymbolFlags {
  const namesType =
    isInType(node) && !ts.findAncestor(node, (it) => ts.isTypeQueryNode(it) || ts.isTypePredicateNode(it));
  return namesType ? ts.SymbolFlags.Type | ts.SymbolFlags.Namespace : ts.SymbolFlags.Value;
}

const PARSING = { noResolve: true, noLib: true, allowJs: true, types: [], jsx: ts.JsxEmit.Preserve };

export function outlineOf(file: string, text: string): Outline {
  if (!isScript(file)) refuse(`${file} is not a file that entropy edits.`);
  const project = new Project({ useInMemoryFileSystem: true, skipLoadingLibFiles: true, compilerOptions: PARSING });
  const source = project.createSourceFile(`/module${/(?:\.d)?\.\w+$/.exec(file)}`, text).compilerNode;
  if ((source as { parseDiagnostics?: unknown[] }).parseDiagnostics?.length) refuse(`${file} does not parse.`);
  const bindings = new Map<string, ts.Node[]>();
  for (const [name, node] of source.statements.flatMap(boundBy)) append(bindings, name, node);
  for (const statement of source.statements) {
    const name = labelledBy(statement);
    if (name && bindings.get(name)?.every((node) => !ts.isImportDeclaration(statementOf(node))))
      append(bindings, name, statement);
  }
  const binders = new Set([...bindings.values()].flat());

  function localAt(node: ts.Node, name: string): ts.Symbol | undefined {
    const symbol = project.getTypeChecker().compilerObject.resolveName(name, node, meaningAt(node), true);
    const isTopLevel = (declaration: ts.Node): boolean => {
      const binder = ts.isBindingElement(declaration) ? ts.walkUpBindingElementsAndPatterns(declaration) : declaration;
      return binders.has(binder) || ts.isImportDeclaration(statementOf(binder));
    };
    return symbol?.declarations?.length && !symbol.declarations.some(isTopLevel) ? symbol : undefined;
  }

  let references: Reference[] | undefined;
  const findReferences = (): Reference[] =>
    descendants(source)
      .filter(ts.isIdentifier)
      .filter((node) => isReference(node) && !localAt(node, node.text))
      .map((node) => ({ name: node.text, node, owner: ownerOf(node, binders) }));
  return { file, text, source, bindings, localAt, references: () => (references ??= findReferences()) };
}

/** The comment on a statement with one declarator goes when that declarator does. */
function ownerOf(node: ts.Node, binders: ReadonlySet<ts.Node>): ts.Node {
  const statement = statementOf(node);
  if (!ts.isVariableStatement(statement)) return statement;
  return ts.findAncestor(node, (ancestor) => binders.has(ancestor)) ?? statement.declarationList.declarations[0]!;
}

export function referencesTo(outline: Outline, name: string): Reference[] {
  return outline.references().filter((reference) => reference.name === name);
}
