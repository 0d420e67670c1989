// Makes the whole project use one top-level declaration in place of another.
import { ts } from 'ts-morph';
import { exportsOf, removeParts, replacing, unexport } from './bindings.ts';
import { checkNotMocked, directiveOf, runApart } from './boundaries.ts';
import type { Editor } from './editor.ts';
import { addImport, redirect, type Source } from './imports.ts';
import { importOf, isLinkStatement, linksFrom, linksTo, takersOf } from './links.ts';
import { loadedBy } from './load-order.ts';
import { hasModifier, referencesTo, statementOf, type Outline, type Reference } from './outline.ts';
import { refuse } from './refusal.ts';

/** A top-level declaration. */
export interface Declared {
  file: string;
  local: string;
}

/** The names under which a file exports one of its declarations. */
export function exportNamesOf(outline: Outline, local: string): string[] {
  const own = [...(outline.bindings.get(local) ?? []), ...referencesTo(outline, local).map(({ node }) => node.parent)];
  return [...exportsOf(outline)].filter(([, nodes]) => nodes.some((node) => own.includes(node))).map(([name]) => name);
}

/** The declaration behind an export, following re-exports. */
export function declarationBehind({ project }: Editor, { file, name }: Source): Declared | undefined {
  const origin = project.graph.originOf(file, name);
  const local = origin && project.modules.get(origin.file)?.exports.find((found) => found.name === origin.name)?.local;
  return local ? { file: origin.file, local } : undefined;
}

/** The declaration that a top-level name stands for, unless it comes from a package or is a global. */
export function declarationOf(editor: Editor, outline: Outline, local: string): Declared | undefined {
  const imported = importOf(outline, local);
  if (!imported) return outline.bindings.has(local) ? { file: outline.file, local } : undefined;
  const [file, variant] = editor.targetsOf(outline.file, imported.specifier);
  if (variant) refuse(`${imported.specifier} in ${outline.file} leads to more than one file.`);
  if (!file) return undefined;
  return declarationBehind(editor, { file, name: imported.name }) ?? { file, local: imported.name };
}

/** Exports the declaration if need be. */
function sourceFor(editor: Editor, { file, local }: Declared): Source {
  const outline = editor.outline(file);
  const [name] = exportNamesOf(outline, local);
  if (name) return { file, name };
  const isTakenWhole = linksTo(editor, file).some(({ names }) => names.some((it) => it.name === '*' && !it.members));
  const isExposed = editor.project.isEntry(file) || isTakenWhole || directiveOf(editor, file) === 'use server';
  if (isExposed || !ts.isExternalModule(outline.source)) refuse(`${file} cannot gain an export.`);
  const starts = outline.bindings.get(local)!.map((node) => statementOf(node).getStart());
  editor.apply(
    file,
    starts.map((start) => ({ start, end: start, text: 'export ' })),
  );
  return { file, name: local };
}

/** In a cycle, even one that is there already, a name may be read before its file has run. */
function checkNoCycle(editor: Editor, from: string, to: string): void {
  if (from !== to && loadedBy(editor, to).includes(from)) refuse(`Importing ${to} in ${from} would close a cycle.`);
}

/** Refuses a new import that would break a layer, close a cycle or cross between server and browser. */
export function checkNewImport(editor: Editor, from: string, to: string, typeOnly = false): void {
  const { project } = editor;
  if (!project.mayImport(from, to)) refuse(`${from} may not import ${to}.`);
  if (typeOnly) return;
  checkNoCycle(editor, from, to);
  if (linksFrom(editor, from).some((link) => link.to === to && !link.typeOnly)) return;
  if (runApart(editor, from, to)) refuse(`${from} and ${to} may not run in the same place.`);
}

function renaming({ node }: Reference, name: string): ReturnType<typeof replacing> {
  if (ts.isExportSpecifier(node.parent) || ts.isExportAssignment(node.parent)) refuse(`${node.text} is passed on.`);
  if (ts.isJsxOpeningLikeElement(node.parent) && /^[a-z]/.test(name)) refuse(`<${name}> would not be a component.`);
  return replacing(node, ts.isShorthandPropertyAssignment(node.parent) ? `${node.text}: ${name}` : name);
}

/** Within one file, puts `target` wherever the top-level `local` was used, and removes `local`. */
function substitute(editor: Editor, file: string, local: string, target: Declared, typeOnly: boolean): void {
  const outline = editor.outline(file);
  const own = outline.bindings.get(local) ?? [];
  const uses = referencesTo(outline, local).filter(({ owner }) => !own.includes(owner));
  const isTarget = (name: string): boolean => {
    const found = declarationOf(editor, outline, name);
    return name !== local && found?.file === target.file && found.local === target.local;
  };
  const known = [...outline.bindings.keys()].find(isTarget);
  const name = known ?? target.local;
  const isTaken = !known && name !== local && (outline.bindings.has(name) || referencesTo(outline, name).length > 0);
  if (name === 'default' || isTaken || uses.some(({ node }) => outline.localAt(node, name))) {
    refuse(`${name} already means something else in ${file}.`);
  }
  if (name !== local)
    editor.apply(
      file,
      uses.map((use) => renaming(use, name)),
    );
  removeParts(editor, file, editor.outline(file).bindings.get(local) ?? []);
  if (known && !typeOnly) checkNoCycle(editor, file, target.file);
  if (known || uses.length === 0) return;
  if (!ts.isExternalModule(editor.before.outline(file).source)) refuse(`${file} is not an ES module.`);
  checkNewImport(editor, file, target.file, typeOnly);
  addImport(editor, file, sourceFor(editor, target), name, typeOnly);
}

export interface Replacement {
  old: Declared;
  target: Declared;
  typeOnly?: boolean;
  /** Sees every use of the old name first, and may refuse. */
  checkUse?(use: Reference): void;
}

function replaceExport(editor: Editor, { file, name }: Source, replacement: Replacement): void {
  const { target, typeOnly = false, checkUse } = replacement;
  for (const { link, taken } of takersOf(editor, file, name)) {
    const isWritten = link.kind === 'static' || link.kind === 'reexport';
    if (!isWritten || taken.name === '*') refuse(`${link.from} takes the whole of ${link.to}, or loads it on demand.`);
    const outline = editor.outline(link.from);
    if (taken.local) for (const use of referencesTo(outline, taken.local)) checkUse?.(use);
    const keepsName = name === target.local && link.from !== target.file && !outline.bindings.has(taken.as ?? '');
    if (keepsName && (taken.local || !checkUse || editor.project.mayImport(link.from, target.file))) {
      checkNewImport(editor, link.from, target.file, typeOnly);
      const source = sourceFor(editor, target);
      redirect(editor, link.from, link.specifier, (other) => (other.name === name ? source : undefined));
    } else if (taken.local) substitute(editor, link.from, taken.local, target, typeOnly);
    else replaceExport(editor, { file: link.from, name: taken.as! }, replacement);
  }
}

export function replaceEverywhere(editor: Editor, replacement: Replacement): void {
  const { old, target, typeOnly = false, checkUse } = replacement;
  const { project } = editor;
  if (project.isPublished(old.file, old.local)) refuse(`${old.local} is part of what the package publishes.`);
  const names = exportNamesOf(editor.outline(old.file), old.local);
  const crossed = typeOnly || old.file === target.file ? [] : [target.file, ...(names.length > 0 ? [old.file] : [])];
  for (const file of crossed) checkNotMocked(editor, file);
  const directive = crossed.includes(old.file) ? directiveOf(editor, old.file) : undefined;
  if (directive && directive !== directiveOf(editor, target.file)) refuse(`${old.local} is behind "${directive}".`);
  for (const name of names) replaceExport(editor, { file: old.file, name }, replacement);
  const isListed = (name: string): boolean =>
    exportsOf(editor.outline(old.file))
      .get(name)!
      .every((node) => !hasModifier(statementOf(node), ts.SyntaxKind.ExportKeyword));
  unexport(editor, old.file, names.filter(isListed));
  for (const use of referencesTo(editor.outline(old.file), old.local)) checkUse?.(use);
  substitute(editor, old.file, old.local, target, typeOnly);
  editor.reliedOn.add(target.file);
}

function dropIfUntaken(editor: Editor, { file, name }: Source): void {
  const { project } = editor;
  const owner = project.graph.starRoute(file, name)?.at(-1);
  const declared = declarationBehind(editor, { file, name });
  if (!owner || !declared || !editor.has(owner) || project.isPublished(declared.file, declared.local)) return;
  if (takersOf(editor, owner, name).length > 0 || !exportsOf(editor.outline(owner)).has(name)) return;
  const isType = project.modules.get(owner)?.exports.some((found) => found.name === name && found.isType);
  if (!isType || referencesTo(editor.outline(owner), declared.local).length === 0) unexport(editor, owner, [name]);
}

/** A step for `tidy`: drops the exports, and the barrels, whose last importer the edit took away. */
export function dropUntaken(editor: Editor): void {
  for (const from of editor.touched) {
    for (const { to, names } of linksFrom(editor.before, from)) {
      if (!to || !editor.has(to) || editor.project.isEntry(to) || !editor.project.modules.has(to)) continue;
      for (const { name } of names) if (name !== '*') dropIfUntaken(editor, { file: to, name });
      const isAbandoned =
        linksTo(editor, to).length === 0 && editor.outline(to).source.statements.every(isLinkStatement);
      if (isAbandoned) editor.write(to, null);
    }
  }
}
