// Refactors that change only where a file takes its names from.
import { ts } from 'ts-morph';
import type { TextEdit } from '../../model/finding.ts';
import { checkPassable, checkRoute } from '../editing/boundaries.ts';
import type { Editor } from '../editing/editor.ts';
import { redirect, type Source } from '../editing/imports.ts';
import { isTypeStatement, linkStatements, takenBy, type LinkStatement } from '../editing/links.ts';
import { isTypeScript } from '../editing/outline.ts';
import { refuse } from '../editing/refusal.ts';
import { checkNewImport } from '../editing/replace.ts';

function originOf(editor: Editor, file: string, specifier: string, name: string): Source {
  checkRoute(editor, file, specifier, name);
  const to = editor.targetOf(file, specifier);
  const origin = to && name !== '*' ? editor.project.graph.originOf(to, name) : undefined;
  return origin && origin.name !== '*'
    ? origin
    : refuse(`It is not clear which file declares ${name} of ${specifier}.`);
}

/** The first file on the way that does more than pass all of one other file on. */
function endOfStars(editor: Editor, start: string): string {
  const { project } = editor;
  const passed = new Set([start]);
  for (const file of passed) {
    const [link, other] = project.graph.edgesFrom(file);
    const isPlain =
      link?.names[0]?.as === '*' && !link.typeOnly && !other && project.modules.get(file)?.exports.length === 0;
    if (isPlain && link.to) passed.add(link.to);
  }
  checkPassable(editor, [...passed]);
  return [...passed].at(-1)!;
}

/** Takes each name from the file that declares it, not from a barrel. */
export function bypassBarrel(editor: Editor, file: string, specifier: string, only?: readonly string[]): void {
  redirect(editor, file, specifier, ({ name, as }) => {
    if (only && as !== '*' && !only.includes(as ?? '')) return undefined;
    const origin =
      as === '*'
        ? { file: endOfStars(editor, editor.targetOf(file, specifier)!), name }
        : originOf(editor, file, specifier, name);
    if (origin.file === file || !editor.project.mayImport(file, origin.file))
      refuse(`${file} may not import ${origin.file}.`);
    return origin;
  });
}

/** Takes each name from a domain's index, which already offers it. */
export function useIndex(editor: Editor, file: string, specifier: string, index: string): void {
  checkNewImport(
    editor,
    file,
    index,
    editor.project.graph.edgesFrom(file).every((edge) => edge.specifier !== specifier || edge.typeOnly),
  );
  redirect(editor, file, specifier, (taken) => {
    const origin = originOf(editor, file, specifier, taken.name);
    const name = [taken.name, origin.name, taken.local ?? ''].find((offered) => {
      const found = editor.project.graph.originOf(index, offered);
      return found?.file === origin.file && found.name === origin.name;
    });
    return { file: index, name: name ?? refuse(`${index} does not export ${taken.name}.`) };
  });
}

function markingAsType(statement: LinkStatement): TextEdit[] {
  const taken = takenBy(statement);
  if (taken.length > 1 && taken.some(({ node }) => ts.isIdentifier(node))) {
    refuse('"import type" cannot take a default and other names at once.');
  }
  const afterKeyword = statement.getStart() + 'import'.length;
  const inlineMarks = taken
    .filter(({ typeOnly }) => typeOnly)
    .map(({ node }) => ({ start: node.getStart(), end: node.getChildAt(1).getStart(), text: '' }));
  return [{ start: afterKeyword, end: afterKeyword, text: ' type' }, ...inlineMarks];
}

/** Marks an import as needed by the compiler only, so that it no longer loads its module. */
export function importAsType(editor: Editor, file: string, specifier: string): void {
  if (!isTypeScript(file)) refuse(`${file} is not TypeScript.`);
  const statements = linkStatements(editor.outline(file)).filter(
    (it) => it.moduleSpecifier.text === specifier && !isTypeStatement(it) && takenBy(it).length > 0,
  );
  editor.apply(file, statements.flatMap(markingAsType));
}
