// Moves a top-level declaration to another file, with its comment and the imports that it needs.
import { ts } from 'ts-morph';
import { nameOf } from '../../workspace/paths.ts';
import { removeParts } from './bindings.ts';
import { checkNewFile, checkPlainImport } from './boundaries.ts';
import { lineEndOf, type Editor } from './editor.ts';
import { addImport, addLink } from './imports.ts';
import { importOf, isJsxFactory } from './links.ts';
import { isInType, referencesTo, statementOf, type Outline, type Reference } from './outline.ts';
import { refuse } from './refusal.ts';
import { startWithComments } from './removal.ts';
import { checkNewImport, declarationOf, replaceEverywhere, type Declared } from './replace.ts';

/** A name for a new file that holds `name`, written as the name of a neighbouring file is. */
export function fileStem(name: string, neighbour: string): string {
  const stem = nameOf(neighbour).split('.')[0]!;
  if (/[A-Z]/.test(stem)) return /^[A-Z]/.test(stem) ? name : name[0]!.toLowerCase() + name.slice(1);
  return name.replace(/(?<=[a-z\d])(?=[A-Z])/g, stem.includes('_') ? '_' : '-').toLowerCase();
}

/** The mentions of other names within a declaration. */
export function usesOf(outline: Outline, local: string): Reference[] {
  const nodes = outline.bindings.get(local) ?? [];
  return outline.references().filter(({ owner, name }) => nodes.includes(owner) && name !== local);
}

function clash(name: string, file: string): never {
  return refuse(`${name} already means something else in ${file}.`);
}

function carryImport(editor: Editor, origin: Outline, local: string, destination: string, typeOnly: boolean): void {
  const imported = importOf(origin, local);
  if (!imported && origin.bindings.has(local)) refuse(`${local} is private to ${origin.file}.`);
  const file = imported && editor.targetOf(origin.file, imported.specifier);
  if (file === destination && imported?.name === local) return;
  const there = editor.outline(destination);
  const present = importOf(there, local);
  if (present && present.name === imported?.name) {
    const whence = editor.targetOf(destination, present.specifier) ?? present.specifier;
    if (whence === (file ?? imported.specifier)) return;
  }
  if (there.bindings.has(local)) clash(local, destination);
  if (!imported) return;
  checkPlainImport(editor, origin.file, imported.specifier);
  if (!file) return addLink(editor, destination, imported.specifier, { ...imported, typeOnly }, origin.file);
  checkNewImport(editor, destination, file, typeOnly);
  addImport(editor, destination, { file, name: imported.name }, local, typeOnly);
}

/** The destination may already import the declaration, and will now have no need to. */
function makeRoom(editor: Editor, { file, local }: Declared, destination: string): void {
  const there = editor.outline(destination);
  if (!there.bindings.has(local) && referencesTo(there, local).length === 0) return;
  const meant = declarationOf(editor, there, local);
  if (meant?.file !== file || meant.local !== local) clash(local, destination);
  removeParts(editor, destination, there.bindings.get(local)!);
}

function append(editor: Editor, origin: Outline, local: string, destination: string): void {
  const texts = origin.bindings.get(local)!.map((part) => {
    const node = statementOf(part);
    if (ts.isVariableStatement(node) && node.declarationList.declarations.length > 1)
      refuse(`${local} shares a statement.`);
    const comments = origin.text.slice(startWithComments(origin.text, node), node.getStart());
    const trailing = /^[ \t]*\/\/.*/.exec(origin.text.slice(node.end))?.[0] ?? '';
    const keyword = ts.isExpressionStatement(node) ? '' : 'export ';
    return `${comments}${keyword}${node.getText().replace(/^export\s+(?:default\s+)?/, '')}${trailing}\n`;
  });
  const kept = editor.text(destination).trimEnd();
  const added = (kept ? '\n\n' : '') + texts.join('\n');
  editor.write(destination, kept + added.replace(/\r?\n/g, lineEndOf(kept || origin.text)));
}

/** Creates the destination if need be. All that the declaration uses must be imported or global. */
export function relocate(editor: Editor, old: Declared, destination: string, typeOnly: boolean): void {
  if (!editor.has(destination)) {
    checkNewFile(editor, destination);
    editor.write(destination, '');
  }
  const origin = editor.outline(old.file);
  const uses = usesOf(origin, old.local);
  makeRoom(editor, old, destination);
  append(editor, origin, old.local, destination);
  const factories = [...origin.bindings.keys()].filter((name) => isJsxFactory(editor.outline(destination), name));
  for (const name of new Set([...uses.map((use) => use.name), ...factories])) {
    const isType = !factories.includes(name) && uses.every((use) => use.name !== name || isInType(use.node));
    carryImport(editor, origin, name, destination, isType);
  }
  replaceEverywhere(editor, { old, target: { file: destination, local: old.local }, typeOnly });
}
