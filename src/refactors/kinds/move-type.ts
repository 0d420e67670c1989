import path from 'node:path';
import { ts } from 'ts-morph';
import type { Finding } from '../../model/finding.ts';
import { folderOf, foldersUp, isWithin, joinPath } from '../../workspace/paths.ts';
import type { Project } from '../../workspace/project.ts';
import type { Editor } from '../editing/editor.ts';
import { importOf } from '../editing/links.ts';
import { isTypeScript } from '../editing/outline.ts';
import { refuse } from '../editing/refusal.ts';
import { fileStem, relocate, usesOf } from '../editing/relocate.ts';
import { declarationBehind, type Declared } from '../editing/replace.ts';

const TYPES_LAYER = /^(?:types?|models?)$/i;

/** The nearest file of a layer meant for types, if there is one low enough; else the file that needs the type. */
function neighbourFor(project: Project, user: string, toLayer: string): string {
  const names = project.settings.layers.map(({ name }) => name);
  const layer = names.slice(0, names.indexOf(toLayer) + 1).find((name) => TYPES_LAYER.test(name));
  const isCandidate = (file: string): boolean =>
    project.layerOf(file) === layer &&
    project.roleOf(file) === 'source' &&
    project.packageOf(file) === project.packageOf(user) &&
    project.domainOf(file) === project.domainOf(user);
  const candidates = layer ? [...project.modules.keys()].filter(isTypeScript).filter(isCandidate) : [];
  const nearest = foldersUp(folderOf(user)).flatMap(
    (folder) => candidates.find((file) => isWithin(file, folder)) ?? [],
  );
  return nearest[0] ?? user;
}

function destinationFor({ project }: Editor, user: string, type: string, toLayer: string): string {
  const neighbour = neighbourFor(project, user, toLayer);
  const folder = folderOf(neighbour);
  const extension = path.extname(neighbour) === '.mts' ? '.mts' : '.ts';
  const shared = joinPath(folder, `types${extension}`);
  const own = joinPath(folder, fileStem(type, neighbour) + extension);
  const choices = [...(project.modules.has(shared) ? [shared] : []), own];
  return choices.find((file) => project.layerOf(file) === project.layerOf(neighbour)) ?? neighbour;
}

const isType = (node: ts.Node): boolean => ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node);

/** Moves a type, after the types of its own file that it is made of. */
function move(editor: Editor, { file, local }: Declared, destination: string, moving: readonly string[]): void {
  if (moving.includes(local)) refuse(`${local} and ${moving.at(-1)} in ${file} are made of each other.`);
  if (!editor.outline(file).bindings.get(local)?.every(isType)) refuse(`${local} in ${file} is more than a type.`);
  for (const { name } of usesOf(editor.outline(file), local)) {
    const isOwn = editor.outline(file).bindings.has(name) && !importOf(editor.outline(file), name);
    if (isOwn) move(editor, { file, local: name }, destination, [...moving, local]);
  }
  relocate(editor, { file, local }, destination, true);
}

/** Moves a type that is imported against the layer order to a layer that all its users may import. */
export function moveType(
  editor: Editor,
  finding: Finding,
  remedy: { name: string; from: string; toLayer: string },
): void {
  const old =
    declarationBehind(editor, { file: remedy.from, name: remedy.name }) ??
    refuse(`${remedy.name} is not declared in ${remedy.from}.`);
  const destination = destinationFor(editor, finding.file, old.local, remedy.toLayer);
  if (!isTypeScript(destination) || old.file.endsWith('.d.ts')) refuse(`${destination} cannot hold ${old.local}.`);
  move(editor, old, destination, []);
}
