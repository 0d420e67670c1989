// What an import does besides naming a declaration, and so what is lost when a name is taken from somewhere else.
import { isBuiltin } from 'node:module';
import { ts } from 'ts-morph';
import { folderOf, isCode, nameOf } from '../../workspace/paths.ts';
import type { Editor } from './editor.ts';
import { linksFrom, linksTo } from './links.ts';
import { loadedBy } from './load-order.ts';
import { isScript, isTypeScript } from './outline.ts';
import { refuse } from './refusal.ts';

const SERVER_PACKAGE =
  /^(?:server-only|next\/headers|express|fastify|koa|pg|postgres|mysql2?|mongodb|mongoose|(?:io)?redis|(?:better-)?sqlite3|@prisma\/client|nodemailer|bcrypt|sharp)(?:\/|$)/;
const PLAIN_FOLDER = /^(?:src|lib|source|bin|scripts|)$/;

/** `use client` or `use server`: a framework puts a stand-in in the place of what such a file exports. */
export const directiveOf = (editor: Editor, file: string): string | undefined =>
  /^\s*['"](use (?:client|server))['"]/m.exec(editor.text(file))?.[1];

function needsServer(editor: Editor, file: string): boolean {
  return loadedBy(editor, file).some((loaded) =>
    linksFrom(editor, loaded).some(({ specifier }) => isBuiltin(specifier) || SERVER_PACKAGE.test(specifier)),
  );
}

/** A package's top folders may be built, served or deployed apart, and Node may run its JavaScript as it is. */
function hasPrecedent({ project }: Editor, from: string, to: string): boolean {
  const partOf = (file: string): string => {
    const depth = (project.packageOf(file)?.dir ?? '').split('/').filter(Boolean).length;
    return folderOf(file)
      .split('/', depth + 1)
      .join('/');
  };
  const importsAny = (file: string, matches: (target: string) => boolean): boolean =>
    project.graph.edgesFrom(file).some((edge) => edge.to !== undefined && !edge.typeOnly && matches(edge.to));
  if (isTypeScript(to) && !isTypeScript(from) && isScript(from) && !importsAny(from, isTypeScript)) return false;
  const [own, other] = [partOf(from), partOf(to)];
  const crosses = (file: string): boolean =>
    partOf(file) === own && importsAny(file, (target) => partOf(target) === other);
  return own === other || [...project.modules.keys()].some(crosses);
}

/** Whether a file that loads another for the first time might not be able to. */
export function runApart(editor: Editor, from: string, to: string): boolean {
  const { project, before } = editor;
  return (
    !['source', project.roleOf(from)].includes(project.roleOf(to)) ||
    ![undefined, directiveOf(editor, from)].includes(directiveOf(editor, to)) ||
    !hasPrecedent(editor, from, to) ||
    (needsServer(editor, to) && !needsServer(before, from))
  );
}

/** Refuses a new file in a folder of routes or commands, where it would be loaded as one of them. */
export function checkNewFile({ project }: Editor, file: string): void {
  const folder = folderOf(file);
  const siblings = [...project.modules.keys()].filter((other) => folderOf(other) === folder);
  const isCollected = siblings.length > 0 && siblings.every((other) => project.isEntry(other));
  if (isCollected && !PLAIN_FOLDER.test(nameOf(folder))) refuse(`${file} may be taken for an entry point.`);
}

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
