// A file's imports and re-exports as they stand in an editor, where the project's graph no longer tells.
import { ts } from 'ts-morph';
import type { ImportedName } from '../../model/facts.ts';
import type { Edge } from '../../workspace/project.ts';
import type { Editor } from './editor.ts';
import { isInType, isScript, isTypeScript, statementOf, type Outline } from './outline.ts';

export type LinkStatement = (ts.ImportDeclaration | ts.ExportDeclaration) & { moduleSpecifier: ts.StringLiteral };

export type Name = Omit<ImportedName, 'line' | 'column'>;

/** A name that a statement takes, with the node that spells it. `typeOnly` is as written. */
export type Taken = Name & { node: ts.Node };

export type Link = Pick<Edge, 'from' | 'to' | 'specifier' | 'kind' | 'typeOnly' | 'package'> & { names: Name[] };

export function isLinkStatement(node: ts.Node): node is LinkStatement {
  return (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) && node.moduleSpecifier !== undefined;
}

export const linkStatements = ({ source }: Outline): LinkStatement[] => source.statements.filter(isLinkStatement);

export const isBareImport = (node: ts.Node): boolean => ts.isImportDeclaration(node) && !node.importClause;

export function isTypeStatement(statement: LinkStatement): boolean {
  if (ts.isExportDeclaration(statement)) return statement.isTypeOnly;
  return statement.importClause?.phaseModifier === ts.SyntaxKind.TypeKeyword;
}

export function takenBy(statement: LinkStatement): Taken[] {
  const typeOnly = isTypeStatement(statement);
  const listed = (node: ts.ImportSpecifier | ts.ExportSpecifier): Taken => ({
    node,
    name: (node.propertyName ?? node.name).text,
    [ts.isImportSpecifier(node) ? 'local' : 'as']: node.name.text,
    typeOnly: typeOnly || node.isTypeOnly,
  });
  if (ts.isExportDeclaration(statement)) {
    const clause = statement.exportClause;
    if (clause && ts.isNamedExports(clause)) return clause.elements.map(listed);
    return [{ node: clause ?? statement, name: '*', as: clause?.name.text ?? '*', typeOnly }];
  }
  const { name, namedBindings: rest } = statement.importClause ?? {};
  const taken: Taken[] = name ? [{ node: name, name: 'default', local: name.text, typeOnly }] : [];
  if (rest && ts.isNamedImports(rest)) return [...taken, ...rest.elements.map(listed)];
  return rest ? [...taken, { node: rest, name: '*', local: rest.name.text, typeOnly }] : taken;
}

/** The import that makes a top-level name, if one does. */
export function importOf(outline: Outline, local: string): (Taken & { specifier: string }) | undefined {
  const [node] = outline.bindings.get(local) ?? [];
  const statement = node && statementOf(node);
  if (!statement || !isLinkStatement(statement)) return undefined;
  return { ...takenBy(statement).find((taken) => taken.node === node)!, specifier: statement.moduleSpecifier.text };
}

/** A classic JSX transform calls these without the file naming them. */
export function isJsxFactory({ file, text }: Outline, name: string): boolean {
  return /^(?:React|h|jsx|Fragment)$/.test(name) && !file.endsWith('ts') && /<\/|\/>/.test(text);
}

/** Whether the statement loads its module at run time. TypeScript drops an import that only types use, by default. */
export function loadsModule({ project }: Editor, outline: Outline, statement: LinkStatement): boolean {
  const taken = takenBy(statement);
  if (isTypeStatement(statement)) return false;
  const isKeptVerbatim = ({ specifier, typeOnly, names }: Edge): boolean =>
    specifier === statement.moduleSpecifier.text && !typeOnly && names.length > 0 && names.every((it) => it.typeOnly);
  if (taken.length === 0 || !isTypeScript(outline.file)) return true;
  if (project.graph.edgesFrom(outline.file).some(isKeptVerbatim)) return true;
  const values = taken.filter(({ typeOnly }) => !typeOnly);
  if (ts.isExportDeclaration(statement)) return values.length > 0;
  const locals = new Set(values.map(({ local }) => local!));
  return (
    [...locals].some((local) => isJsxFactory(outline, local)) ||
    outline.references().some(({ name, node }) => locals.has(name) && !isInType(node))
  );
}

/** A file's links, read from its present text. `require` and `import()` are taken from the graph. */
export function parsedLinks(editor: Editor, from: string): Link[] {
  if (!editor.has(from) || !isScript(from)) return [];
  const outline = editor.outline(from);
  const written = linkStatements(outline).flatMap((statement) => {
    const specifier = statement.moduleSpecifier.text;
    const targets = editor.targetsOf(from, specifier);
    return (targets.length > 0 ? targets : [undefined]).map((to): Link => ({
      from,
      specifier,
      to,
      kind: ts.isImportDeclaration(statement) ? 'static' : 'reexport',
      names: takenBy(statement),
      // Worked out on demand, since it takes a walk of the whole file.
      get typeOnly() {
        return !loadsModule(editor, outline, statement);
      },
    }));
  });
  const isImportEquals = ({ names: [taken] }: Edge): boolean =>
    outline.bindings.get(taken?.local ?? '')?.some(ts.isImportEqualsDeclaration) ?? false;
  const inline = editor.project.graph
    .edgesFrom(from)
    .filter((edge) => (edge.kind !== 'static' && edge.kind !== 'reexport') || isImportEquals(edge))
    .filter(({ within, specifier }) => (!within || outline.bindings.has(within)) && outline.text.includes(specifier));
  return [...written, ...inline];
}

export function linksFrom(editor: Editor, file: string): readonly Link[] {
  return editor.isChanged(file) ? parsedLinks(editor, file) : editor.project.graph.edgesFrom(file);
}

export function linksTo(editor: Editor, file: string): Link[] {
  const old = editor.project.graph.edgesTo(file);
  const importers = new Set([...old.map(({ from }) => from), ...editor.addedImporters(file)]);
  const changed = [...importers].filter((from) => editor.isChanged(from));
  return [
    ...old.filter(({ from }) => !editor.isChanged(from)),
    ...changed.flatMap((from) => parsedLinks(editor, from)).filter(({ to }) => to === file),
  ];
}

export interface Taker {
  link: Link;
  /** `*` when it takes the whole module. */
  taken: Name;
}

/** Who takes an export from a file, directly or through `export *`. */
export function takersOf(editor: Editor, file: string, name: string): Taker[] {
  const takers: Taker[] = [];
  const sources = new Set([file]);
  for (const source of sources) {
    for (const link of linksTo(editor, source)) {
      for (const taken of link.names) {
        if (taken.as !== '*') {
          if (taken.name === name || taken.name === '*') takers.push({ link, taken });
        } else if (name !== 'default' && !hidesName(editor, link.from, name)) sources.add(link.from);
      }
    }
  }
  return takers;
}

/** A barrel's own export of a name wins over one that `export *` brings. */
function hidesName(editor: Editor, barrel: string, name: string): boolean {
  const declares = editor.project.modules.get(barrel)?.exports.some((found) => found.name === name);
  return declares || linksFrom(editor, barrel).some(({ names }) => names.some((taken) => taken.as === name));
}
