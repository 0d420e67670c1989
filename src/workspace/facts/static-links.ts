import type { Node, Program } from 'oxc-parser';
import type { Import, ImportedName } from '../../model/facts.ts';
import type { Locate } from './positions.ts';
import { keyName } from './syntax.ts';

function importOf(statement: Node, locate: Locate): Omit<Import, 'line' | 'column'> | undefined {
  const named = (node: Node, name: Partial<ImportedName>, typeOnly: boolean): ImportedName => ({
    name: '*',
    ...name,
    ...(typeOnly && { typeOnly }),
    ...locate(node.start),
  });
  if (statement.type === 'ImportDeclaration') {
    const typeOnly = statement.importKind === 'type';
    const names = statement.specifiers.map((node) => {
      const local = node.local.name;
      if (node.type === 'ImportNamespaceSpecifier') return named(node, { local }, typeOnly);
      if (node.type === 'ImportDefaultSpecifier') return named(node, { name: 'default', local }, typeOnly);
      return named(node, { name: keyName(node.imported), local }, typeOnly || node.importKind === 'type');
    });
    return { specifier: statement.source.value, kind: 'static', names, ...(typeOnly && { typeOnly }) };
  }
  if (
    statement.type === 'TSImportEqualsDeclaration' &&
    statement.moduleReference.type === 'TSExternalModuleReference'
  ) {
    const typeOnly = statement.importKind === 'type';
    const names = [named(statement.id, { local: statement.id.name }, typeOnly)];
    return { specifier: statement.moduleReference.expression.value, kind: 'static', names, typeOnly };
  }
  if (statement.type !== 'ExportAllDeclaration' && statement.type !== 'ExportNamedDeclaration') return undefined;
  if (!statement.source) return undefined;
  const typeOnly = statement.exportKind === 'type';
  const names =
    statement.type === 'ExportAllDeclaration'
      ? [named(statement, { as: statement.exported ? keyName(statement.exported) : '*' }, typeOnly)]
      : statement.specifiers.map((node) =>
          named(
            node,
            { name: keyName(node.local), as: keyName(node.exported) },
            typeOnly || node.exportKind === 'type',
          ),
        );
  return { specifier: statement.source.value, kind: 'reexport', names, ...(typeOnly && { typeOnly }) };
}

/** The `import` and `export … from` statements of a file. */
export function staticImports(program: Program, locate: Locate): Import[] {
  return program.body.flatMap((statement) => {
    const found = importOf(statement, locate);
    return found ? [{ ...found, ...locate(statement.start) }] : [];
  });
}
