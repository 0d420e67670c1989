import path from 'node:path';
import { ts } from 'ts-morph';
import type { Finding } from '../../model/finding.ts';
import { folderOf, foldersUp, isWithin, joinPath, nameOf } from '../../workspace/paths.ts';
import type { Project } from '../../workspace/project.ts';
import { removeParts } from '../editing/bindings.ts';
import { lineEndOf, type Editor } from '../editing/editor.ts';
import { addImport, addLink } from '../editing/imports.ts';
import { importOf } from '../editing/links.ts';
import { isTypeScript, referencesTo, type Outline } from '../editing/outline.ts';
import { refuse } from '../editing/refusal.ts';
import { startWithComments } from '../editing/removal.ts';
import {
  checkNewImport,
  declarationBehind,
  declarationOf,
  replaceEverywhere,
  type Declared,
} from '../editing/replace.ts';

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

/** The type's name, written as the neighbour's file name is. */
function fileStem(type: string, neighbour: string): string {
  const stem = nameOf(neighbour).split('.')[0]!;
  if (/^[A-Z]/.test(stem)) return type;
  if (/[A-Z]/.test(stem)) return type[0]!.toLowerCase() + type.slice(1);
  return type.replace(/(?<=[a-z\d])(?=[A-Z])/g, stem.includes('_') ? '_' : '-').toLowerCase();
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

function declarationsOf(outline: Outline, local: string): readonly ts.Node[] {
  const nodes = outline.bindings.get(local) ?? [];
  const isType =
    nodes.length > 0 && nodes.every((node) => ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node));
  return isType ? nodes : refuse(`${local} in ${outline.file} is more than a type.`);
}

function namesUsedBy(outline: Outline, local: string): Set<string> {
  const nodes = declarationsOf(outline, local);
  const uses = outline.references().filter(({ owner, name }) => nodes.includes(owner) && name !== local);
  return new Set(uses.map(({ name }) => name));
}

/** Gives the destination an import that the moved type needs. */
function carryImport(editor: Editor, origin: Outline, local: string, destination: string): void {
  const imported = importOf(origin, local);
  const file = imported && editor.targetOf(origin.file, imported.specifier);
  if (file === destination && imported?.name === local) return;
  const there = editor.outline(destination);
  const present = importOf(there, local);
  const whence = (from: string, specifier: string): string => editor.targetOf(from, specifier) ?? specifier;
  const isSame =
    present &&
    imported?.name === present.name &&
    whence(origin.file, imported.specifier) === whence(destination, present.specifier);
  if (isSame) return;
  if (there.bindings.has(local)) refuse(`${local} already means something else in ${destination}.`);
  if (!imported) return;
  if (!file) return addLink(editor, destination, imported.specifier, { ...imported, typeOnly: true }, origin.file);
  checkNewImport(editor, destination, file, true);
  addImport(editor, destination, { file, name: imported.name }, local, true);
}

function appendType(editor: Editor, origin: Outline, local: string, destination: string): void {
  const texts = declarationsOf(origin, local).map((node) => {
    const comments = origin.text.slice(startWithComments(origin.text, node), node.getStart());
    const trailing = /^[ \t]*\/\/.*/.exec(origin.text.slice(node.end))?.[0] ?? '';
    return `${comments}export ${node.getText().replace(/^export\s+(?:default\s+)?/, '')}${trailing}\n`;
  });
  const text = editor.text(destination);
  const lineEnd = lineEndOf(text || origin.text);
  const parts = [text.trimEnd() && `${text.trimEnd()}\n`, ...texts].filter(Boolean);
  editor.write(destination, text.trimEnd() + parts.join('\n').slice(text.trimEnd().length).replace(/\r?\n/g, lineEnd));
}

/** Moves a type, after the types of its own file that it is made of. */
function move(editor: Editor, old: Declared, destination: string, moving: readonly string[]): void {
  const { file, local } = old;
  if (moving.includes(local)) refuse(`${local} and ${moving.at(-1)} in ${file} are made of each other.`);
  for (const name of namesUsedBy(editor.outline(file), local)) {
    const isOwn = editor.outline(file).bindings.has(name) && !importOf(editor.outline(file), name);
    if (isOwn) move(editor, { file, local: name }, destination, [...moving, local]);
  }
  const [origin, there] = [editor.outline(file), editor.outline(destination)];
  const imported = importOf(there, local);
  const isTaken = imported
    ? imported.name !== local
    : there.bindings.has(local) || referencesTo(there, local).length > 0;
  if (isTaken) refuse(`${local} already means something else in ${destination}.`);
  if (imported) removeImportOf(editor, destination, local, old);
  appendType(editor, origin, local, destination);
  for (const name of namesUsedBy(origin, local)) carryImport(editor, origin, name, destination);
  replaceEverywhere(editor, { old, target: { file: destination, local }, typeOnly: true });
}

function removeImportOf(editor: Editor, file: string, local: string, old: Declared): void {
  const outline = editor.outline(file);
  if (declarationOf(editor, outline, local)?.file !== old.file)
    refuse(`${local} already means something else in ${file}.`);
  removeParts(editor, file, outline.bindings.get(local)!);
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
  if (!editor.has(destination)) editor.write(destination, '');
  move(editor, old, destination, []);
}
