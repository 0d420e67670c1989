// Removes names from a file: declarations, parts of imports, and exports.
import { ts } from 'ts-morph';
import { groupBy } from '../../model/collections.ts';
import type { TextEdit } from '../../model/finding.ts';
import type { Editor } from './editor.ts';
import { isBareImport, isLinkStatement, linkStatements, loadsModule, takenBy, type LinkStatement } from './links.ts';
import { hasModifier, statementOf, type Outline } from './outline.ts';
import { refuse } from './refusal.ts';
import { withoutNodes } from './removal.ts';

/** No text holds it, since the editor refuses any file that does. */
const PADDING = '\0';

export const replacing = (node: ts.Node, text: string): TextEdit => ({ start: node.getStart(), end: node.end, text });

function partsOf(statement: ts.Statement): readonly ts.Node[] {
  if (isLinkStatement(statement)) return takenBy(statement).map(({ node }) => node);
  if (ts.isVariableStatement(statement)) return statement.declarationList.declarations;
  const clause = ts.isExportDeclaration(statement) ? statement.exportClause : undefined;
  return clause && ts.isNamedExports(clause) ? clause.elements : [statement];
}

/** What to cut so that these parts of a statement go and no empty braces stay. */
function cutsFor(statement: ts.Statement, parts: readonly ts.Node[]): readonly ts.Node[] {
  if (partsOf(statement).every((part) => parts.includes(part))) return [statement];
  const braces = parts.find(ts.isImportSpecifier)?.parent;
  return braces?.elements.every((element) => parts.includes(element)) ? [braces] : parts;
}

function loadedBefore({ before }: Editor, file: string, { moduleSpecifier }: LinkStatement): boolean {
  if (!before.has(file) || !before.targetOf(file, moduleSpecifier.text)) return false;
  const outline = before.outline(file);
  return linkStatements(outline).some(
    (old) => old.moduleSpecifier.text === moduleSpecifier.text && loadsModule(before, outline, old),
  );
}

/**
 * Removes top-level nodes and their parts. A statement that loaded one of the repository's modules is left as a bare
 * import, which `tidy` drops once it has shown that nothing depends on it.
 */
export function removeParts(editor: Editor, file: string, nodes: readonly ts.Node[]): void {
  if (nodes.length === 0) return;
  const cuts = [...groupBy(nodes, statementOf)].flatMap(([statement, parts]) => cutsFor(statement, parts));
  const vacated = cuts.filter(isLinkStatement).filter((statement) => loadedBefore(editor, file, statement));
  // Padding keeps every offset as it is until the cuts are made.
  let text = editor.text(file);
  for (const statement of vacated) {
    const [start, end] = [statement.getStart(), statement.moduleSpecifier.getStart()];
    text = text.slice(0, start) + 'import '.padEnd(end - start, PADDING) + text.slice(end);
  }
  const rest = cuts.filter((node) => !vacated.includes(node as LinkStatement));
  editor.write(file, withoutNodes(text, rest).replaceAll(PADDING, ''));
}

/** The bare imports that `removeParts` has left in a file. */
export function vacatedIn(editor: Editor, file: string): LinkStatement[] {
  const bareIn = (state: Editor): LinkStatement[] => linkStatements(state.outline(file)).filter(isBareImport);
  const old = editor.before.has(file) ? bareIn(editor.before).map(({ moduleSpecifier }) => moduleSpecifier.text) : [];
  return bareIn(editor).filter(({ moduleSpecifier }) => !old.includes(moduleSpecifier.text));
}

/** A file's exports by name, each with the nodes that make it: specifiers, `export default x` or declarations. */
export function exportsOf(outline: Outline): Map<string, ts.Node[]> {
  const declared = [...outline.bindings].flatMap(([name, nodes]) =>
    nodes.flatMap((node): [string, ts.Node][] => {
      const statement = statementOf(node);
      if (name === 'default' || hasModifier(statement, ts.SyntaxKind.DefaultKeyword)) return [['default', node]];
      return hasModifier(statement, ts.SyntaxKind.ExportKeyword) ? [[name, node]] : [];
    }),
  );
  const listed = outline.source.statements.flatMap((statement): [string, ts.Node][] => {
    if (ts.isExportAssignment(statement) && ts.isIdentifier(statement.expression)) return [['default', statement]];
    const clause = ts.isExportDeclaration(statement) ? statement.exportClause : undefined;
    if (!clause) return [];
    return (ts.isNamedExports(clause) ? clause.elements : [clause]).map((node) => [node.name.text, node]);
  });
  const byName = groupBy([...declared, ...listed], ([name]) => name);
  return new Map([...byName].map(([name, entries]) => [name, entries.map(([, node]) => node)]));
}

/** Whether the node of an export is a declaration, and not an entry in a list or `export default name`. */
export function isDeclaredExport(node: ts.Node): boolean {
  if (ts.isExportAssignment(node)) return !ts.isIdentifier(node.expression);
  return !ts.isExportSpecifier(node) && !ts.isNamespaceExport(node);
}

function keywordRemoval(node: ts.Node, text: string): TextEdit {
  const statement = statementOf(node);
  const isOnlyName = partsOf(statement).length === 1 && ts.isIdentifier((node as ts.NamedDeclaration).name ?? node);
  if (!isOnlyName) refuse('Its statement exports other names too, or it has no name of its own.');
  const keywords = ts
    .getModifiers(statement as ts.HasModifiers)!
    .filter(({ kind }) => kind === ts.SyntaxKind.ExportKeyword || kind === ts.SyntaxKind.DefaultKeyword);
  const { end } = keywords.at(-1)!;
  return { start: keywords[0]!.getStart(), end: end + text.slice(end).search(/\S/), text: '' };
}

/** Stops exporting names, and leaves their declarations in place. */
export function unexport(editor: Editor, file: string, names: readonly string[]): void {
  const nodesNow = (): ts.Node[] => {
    const exported = exportsOf(editor.outline(file));
    return names.flatMap((name) => exported.get(name) ?? []);
  };
  const text = editor.text(file);
  editor.apply(
    file,
    nodesNow()
      .filter(isDeclaredExport)
      .map((node) => keywordRemoval(node, text)),
  );
  removeParts(editor, file, nodesNow());
}
