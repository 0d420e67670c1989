// What an import does besides naming a declaration, and so what is lost when a name is taken from somewhere else.
import { ts } from 'ts-morph';
import { isCode } from '../../workspace/paths.ts';
import type { Editor } from './editor.ts';
import { linksFrom, linksTo } from './links.ts';
import { isScript } from './outline.ts';
import { refuse } from './refusal.ts';

/** `use client` or `use server`: a framework puts a stand-in in the place of what such a file exports. */
export const directiveOf = (editor: Editor, file: string): string | undefined =>
  /^\s*['"](use (?:client|server))['"]/m.exec(editor.text(file))?.[1];

export function checkNotMocked(editor: Editor, file: string): void {
  if (linksTo(editor, file).some(({ kind }) => kind === 'mention')) refuse(`${file} is mocked, or named by path.`);
}

/** Refuses an import whose meaning depends on a platform, a loader or an attribute, and not only on its file. */
export function checkPlainImport(editor: Editor, file: string, specifier: string): void {
  const [to, variant] = editor.targetsOf(file, specifier);
  if (variant) refuse(`${specifier} in ${file} leads to more than one file.`);
  const isPlain = (to ? isCode(to) : !/^\.|\.json$/.test(specifier)) && !/[?!]/.test(specifier);
  if (!isPlain) refuse(`${specifier} in ${file} may mean something else in another import.`);
}

/** Refuses to pass by files that do more than pass a name on. The last of `files` is where the name is to come from. */
export function checkPassable(editor: Editor, files: readonly string[]): void {
  for (const [index, file] of files.slice(0, -1).entries()) {
    checkNotMocked(editor, file);
    if (directiveOf(editor, file)) refuse(`${file} marks a boundary between server and browser.`);
    const onward = linksFrom(editor, file).filter(({ to }) => to === files[index + 1]);
    for (const { specifier } of onward) checkPlainImport(editor, file, specifier);
  }
}

function isReassignable(editor: Editor, file: string, name: string): boolean {
  const local = editor.project.modules.get(file)?.exports.find((found) => found.name === name)?.local;
  const [node] = (local && isScript(file) && editor.outline(file).bindings.get(local)) || [];
  return node !== undefined && ts.isVariableDeclaration(node) && !(node.parent.flags & ts.NodeFlags.Const);
}

/** Refuses unless the name means the same when it is taken straight from the file that declares it. */
export function checkRoute(editor: Editor, file: string, specifier: string, name: string): void {
  checkPlainImport(editor, file, specifier);
  const to = editor.targetOf(file, specifier);
  const origin = to && editor.project.graph.originOf(to, name);
  if (!origin || origin.route.length === 0) return;
  checkPassable(editor, [...origin.route, origin.file]);
  // `export default count` on the way passes on the value of that moment.
  if (isReassignable(editor, origin.file, origin.name)) refuse(`${origin.name} in ${origin.file} may be reassigned.`);
}
