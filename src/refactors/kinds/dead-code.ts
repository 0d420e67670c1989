import { groupBy } from '../../model/collections.ts';
import type { Finding, Place } from '../../model/finding.ts';
import { folderOf, joinPath, nameOf } from '../../workspace/paths.ts';
import type { Project } from '../../workspace/project.ts';
import { exportsOf, isDeclaredExport, removeParts, unexport } from '../editing/bindings.ts';
import type { Editor } from '../editing/editor.ts';
import { linksTo } from '../editing/links.ts';
import { isStylesheet } from '../editing/load-order.ts';
import { keepOnlyEffect, sweep } from '../editing/sweep.ts';
import { tidy } from '../editing/tidy.ts';

function localOf({ remedy }: Finding): string | undefined {
  return remedy && 'local' in remedy ? remedy.local : undefined;
}

/** Gives, for a dead finding, the other dead findings whose code uses it: they must go with it, or it must stay. */
export function deadUsers(project: Project, findings: readonly Finding[]): (finding: Finding) => Finding[] {
  const dead = findings.filter(({ rule }) => rule === 'dead/file' || rule === 'dead/export');
  const byFile = groupBy(dead, ({ file }) => file);
  const at = ({ file, symbol }: Pick<Place, 'file' | 'symbol'>, seen = new Set<string>()): Finding[] => {
    const found = (byFile.get(file) ?? []).filter(
      (finding) => finding.rule === 'dead/file' || (symbol && [finding.symbol, localOf(finding)].includes(symbol)),
    );
    if (found.length > 0 || !symbol || seen.has(symbol)) return found;
    // A private helper has no finding of its own, so it stands for whatever uses it.
    seen.add(symbol);
    const users = project.modules.get(file)?.declarations.filter(({ uses }) => uses.includes(symbol)) ?? [];
    return users.flatMap(({ name }) => at({ file, symbol: name }, seen));
  };
  return (finding) => {
    const otherNames =
      finding.remedy?.kind === 'delete-declaration' ? [{ file: finding.file, symbol: localOf(finding) }] : [];
    return [...(finding.related ?? []), ...otherNames].flatMap((place) => at(place)).filter((user) => user !== finding);
  };
}

/** A kit's `Card` comes with `CardTitle`, `CardFooter` and so on, and people keep the set whole for later use. */
function noteKitParts(editor: Editor, file: string, findings: readonly Finding[]): void {
  const { project } = editor;
  const exports = /(?:^|\/)ui\/.*\.[jt]sx$/.test(file) ? (project.modules.get(file)?.exports ?? []) : [];
  const wholes = exports.filter(({ name, local }) => /^[A-Z]/.test(name) && project.isLive(file, local));
  for (const { symbol = '' } of findings) {
    const whole = wholes.find(({ name }) => symbol.startsWith(name) && /^[A-Z]/.test(symbol.slice(name.length)));
    if (whole) editor.caveats.push(`${symbol} in ${file} is a part of ${whole.name}, which is still in use.`);
  }
}

function cleanFile(editor: Editor, file: string, findings: readonly Finding[]): void {
  const isDeletable = ({ remedy }: Finding): boolean => remedy?.kind === 'delete-declaration' && !remedy.effects;
  const deleted = findings.filter(isDeletable);
  noteKitParts(editor, file, deleted);
  const others = findings.filter((finding) => !isDeletable(finding));
  const exported = exportsOf(editor.outline(file));
  const listed = deleted.flatMap(({ symbol }) => exported.get(symbol!) ?? []).filter((node) => !isDeclaredExport(node));
  removeParts(editor, file, listed);
  if (others.some((finding) => localOf(finding) === 'default')) keepOnlyEffect(editor, file, 'default');
  unexport(
    editor,
    file,
    others.map(({ symbol }) => symbol!),
  );
  sweep(
    editor,
    file,
    deleted.map((finding) => localOf(finding)!),
  );
}

/** A stylesheet that is named after a deleted file goes with it, if nothing else imports or so much as names it. */
function removeOwnStylesheets(editor: Editor, deleted: string): void {
  const { project } = editor;
  const stemOf = (file: string): string => joinPath(folderOf(file), nameOf(file).split('.')[0]!);
  for (const { to: sheet } of project.graph.edgesFrom(deleted)) {
    if (!sheet || !isStylesheet(sheet) || stemOf(sheet) !== stemOf(deleted) || !editor.has(sheet)) continue;
    const isNamedIn = (file: string): boolean =>
      file !== sheet && isStylesheet(file) && editor.has(file) && editor.text(file).includes(nameOf(stemOf(sheet)));
    const isUsed =
      project.isLive(sheet) || linksTo(editor, sheet).length > 0 || [...project.tree.files.keys()].some(isNamedIn);
    if (!isUsed) editor.write(sheet, null);
  }
}

/** Deletes dead files and declarations, and takes `export` from what is left. */
export function removeDeadCode(before: Editor, findings: readonly Finding[]): Editor {
  const editor = before.fork();
  for (const [file, inFile] of groupBy(findings, (finding) => finding.file)) {
    if (inFile.some(({ remedy }) => remedy?.kind === 'delete-file')) editor.write(file, null);
    else cleanFile(editor, file, inFile);
  }
  tidy(editor);
  for (const file of editor.touched) if (!editor.has(file)) removeOwnStylesheets(editor, file);
  return editor;
}
