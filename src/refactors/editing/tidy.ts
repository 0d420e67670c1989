// Follows an edit to its end: every refactor makes its own change and leaves the consequences to `tidy`.
import { ts } from 'ts-morph';
import { listOf } from '../../model/words.ts';
import { exportsOf, removeParts, unexport, vacatedIn } from './bindings.ts';
import type { Editor } from './editor.ts';
import { actsOnLoad } from './effects.ts';
import {
  importOf,
  isBareImport,
  linksFrom,
  linkStatements,
  linksTo,
  takenBy,
  takersOf,
  type Link,
  type Taker,
} from './links.ts';
import { disturbedModules } from './load-order.ts';
import { descendants, isScript, isTypeScript, type Outline } from './outline.ts';
import { refuse } from './refusal.ts';
import { withoutNodes } from './removal.ts';
import { styleOf } from './style.ts';
import { sweep } from './sweep.ts';

const editedScripts = (editor: Editor): string[] =>
  [...editor.touched].filter((file) => isScript(file) && editor.has(file));

/** Takes a name that no longer exists out of a file that still asks for it. */
function release(editor: Editor, { link, taken }: Taker): void {
  if (link.kind === 'static' && taken.local) return sweep(editor, link.from, [taken.local]);
  if (link.kind !== 'reexport' || editor.project.isEntry(link.from)) refuse(`${link.from} still takes ${taken.name}.`);
  unexport(editor, link.from, [taken.as!]);
}

function exportNames(editor: Editor, file: string): string[] {
  if (!editor.has(file)) return [];
  if (editor.isChanged(file)) return [...exportsOf(editor.outline(file)).keys()];
  const passedOn = linksFrom(editor, file).flatMap(({ names }) =>
    names.flatMap(({ as }) => (as && as !== '*' ? as : [])),
  );
  return [...(editor.project.modules.get(file)?.exports.map(({ name }) => name) ?? []), ...passedOn];
}

function releaseLostExports(editor: Editor, file: string): void {
  const remaining = new Set(exportNames(editor, file));
  for (const name of exportNames(editor.before, file).filter((old) => !remaining.has(old))) {
    for (const taker of takersOf(editor, file, name)) if (taker.taken.name !== '*') release(editor, taker);
  }
}

const passesAllOn = (link: Link): boolean => link.names[0]?.as === '*';

/** A file with nothing to export needs no `export *`, and a deleted one can have no importer at all. */
function unlink(editor: Editor, file: string): void {
  const isGone = !editor.has(file);
  if (exportNames(editor, file).length > 0 || linksFrom(editor, file).some(passesAllOn)) return;
  for (const link of linksTo(editor, file)) {
    const isWritten = link.kind === 'static' || link.kind === 'reexport';
    if (isGone && !isWritten) refuse(`${link.from} still names ${file}.`);
    if (isGone && !passesAllOn(link)) for (const taken of link.names) release(editor, { link, taken });
    if (!isGone && !passesAllOn(link)) continue;
    const statements = linkStatements(editor.outline(link.from)).filter(
      (statement) => statement.moduleSpecifier.text === link.specifier,
    );
    if (isGone) editor.write(link.from, withoutNodes(editor.text(link.from), statements));
    else
      removeParts(
        editor,
        link.from,
        statements.filter((statement) => takenBy(statement)[0]?.as === '*'),
      );
  }
}

interface BareImport {
  file: string;
  specifier: string;
}

function vacatedImports(editor: Editor): BareImport[] {
  return editedScripts(editor).flatMap((file) =>
    vacatedIn(editor, file).map(({ moduleSpecifier }) => ({ file, specifier: moduleSpecifier.text })),
  );
}

function drop(editor: Editor, imports: readonly BareImport[]): Editor {
  for (const { file, specifier } of imports) {
    const bare = linkStatements(editor.outline(file)).filter(isBareImport);
    editor.write(
      file,
      withoutNodes(
        editor.text(file),
        bare.filter((node) => node.moduleSpecifier.text === specifier),
      ),
    );
  }
  return editor;
}

const disturbedWithout = (editor: Editor, imports: readonly BareImport[]): string[] =>
  disturbedModules(editor.before, drop(editor.fork(), imports));

function dropNeedlessImports(editor: Editor): void {
  const vacated = vacatedImports(editor);
  for (const imports of vacated.length > 1 ? [vacated, ...vacated.map((one) => [one])] : [vacated]) {
    if (imports.length === 0 || disturbedWithout(editor, imports).length > 0) continue;
    drop(editor, imports);
    if (imports === vacated) return;
  }
}

function isEmpty({ source }: Outline): boolean {
  const isMarker = (node: ts.Statement): boolean =>
    /^export\s*\{\s*\}\s*;?$|^;$/.test(node.getText()) ||
    (ts.isExpressionStatement(node) && ts.isStringLiteral(node.expression));
  return source.statements.every(isMarker);
}

/** Without an import or export, TypeScript takes a file's names for globals, and Node may take it for CommonJS. */
function keepAsModule(editor: Editor, file: string): void {
  if (ts.isExternalModule(editor.outline(file).source) || !editor.before.has(file)) return;
  if (!ts.isExternalModule(editor.before.outline(file).source)) return;
  const isModuleByName = file.endsWith('.mjs') || editor.project.packageOf(file)?.manifest['type'] === 'module';
  if (isModuleByName && !isTypeScript(file)) return;
  const text = editor.text(file);
  const marker = `${text.endsWith('\n') ? '' : '\n'}\nexport {}${styleOf(editor.before.outline(file)).semicolon}\n`;
  editor.apply(file, [{ start: text.length, end: text.length, text: marker }]);
}

/** A bare import is worth leaving only for a module that plainly acts. For any other, a person should decide. */
function checkLoading(editor: Editor): void {
  const order = (modules: string[]): string => `when ${listOf(modules, 2)} would load, which may matter`;
  const disturbed = disturbedModules(editor.before, editor);
  if (disturbed.length > 0) refuse(`It would change ${order(disturbed)}.`);
  for (const kept of vacatedImports(editor)) {
    const modules = disturbedWithout(editor, [kept]);
    if (!modules.some((file) => actsOnLoad(editor.before, file))) {
      refuse(`Dropping the import of ${kept.specifier} from ${kept.file} would change ${order(modules)}.`);
    }
    editor.caveats.push(`${kept.file} keeps a bare import of ${kept.specifier}, since loading it runs code.`);
  }
}

/** A comment or string that speaks of what is gone needs rewording. Only names that are no plain word can tell. */
function noteStaleMentions(editor: Editor, file: string): void {
  if (!editor.before.has(file)) return;
  const [before, after] = [editor.before.outline(file), editor.outline(file)];
  const gone = [...before.bindings.keys()].filter(
    (name) => /[a-z][A-Z]|\w_\w/.test(name) && !after.bindings.has(name) && !importOf(before, name),
  );
  const isCode = (name: string): boolean =>
    descendants(after.source).some((node) => ts.isIdentifier(node) && node.text === name);
  const words = new Set(gone.some((name) => after.text.includes(name)) ? after.text.split(/[^\w$]+/) : []);
  for (const name of gone)
    if (words.has(name) && !isCode(name)) editor.caveats.push(`A comment or string in ${file} still mentions ${name}.`);
}

/** Runs to a fixed point. `more` is a refactor's own step, repeated along with the others. */
export function tidy(editor: Editor, more?: (editor: Editor) => void): void {
  for (let seen = -1; seen !== editor.revision;) {
    seen = editor.revision;
    for (const file of editedScripts(editor)) sweep(editor, file);
    for (const file of editor.touched) releaseLostExports(editor, file);
    for (const file of editor.touched) unlink(editor, file);
    more?.(editor);
    dropNeedlessImports(editor);
    for (const file of editedScripts(editor).filter((edited) => isEmpty(editor.outline(edited)))) {
      if (editor.project.isEntry(file)) refuse(`It would leave the entry point ${file} empty.`);
      editor.write(file, null);
    }
  }
  for (const file of editedScripts(editor)) {
    keepAsModule(editor, file);
    noteStaleMentions(editor, file);
  }
  checkLoading(editor);
}
