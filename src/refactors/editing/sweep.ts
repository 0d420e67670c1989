// Collects the garbage within one file: what an edit condemned, and what only that used.
import { ts } from 'ts-morph';
import { groupBy } from '../../model/collections.ts';
import { exportsOf, isDeclaredExport, removeParts } from './bindings.ts';
import type { Editor } from './editor.ts';
import { acts, mayAct, runsImportedGetter } from './effects.ts';
import { isJsxFactory } from './links.ts';
import { referencesTo, statementOf, type Outline } from './outline.ts';
import { refuse } from './refusal.ts';

/** The top-level names that plain statements and the given roots use, directly or not. */
function reached(outline: Outline, isRoot: (name: string) => boolean): Set<string> {
  const binders = new Set([...outline.bindings.values()].flat());
  const uses = groupBy(outline.references(), ({ owner }) => (binders.has(owner) ? owner : undefined));
  const found = new Set([
    ...[...outline.bindings.keys()].filter(isRoot),
    ...(uses.get(undefined) ?? []).map(({ name }) => name),
  ]);
  for (const name of found) {
    for (const node of outline.bindings.get(name) ?? []) for (const use of uses.get(node) ?? []) found.add(use.name);
  }
  return found;
}

/** Tells the names that stay whether or not the file uses them. */
function anchorsIn(editor: Editor, outline: Outline): (name: string) => boolean {
  const exported = new Set([...exportsOf(outline).values()].flat().filter(isDeclaredExport));
  return (name) =>
    outline.bindings.get(name)!.some((node) => exported.has(node)) ||
    mayAct(editor, outline.file, name) ||
    isJsxFactory(outline, name);
}

/** Private names that nothing used before the edit. They are not ours to remove unless they use what must go. */
function idleBefore({ before }: Editor, file: string): Set<string> {
  if (!before.has(file)) return new Set();
  const outline = before.outline(file);
  const used = reached(outline, anchorsIn(before, outline));
  return new Set([...outline.bindings.keys()].filter((name) => !used.has(name)));
}

function withIdleUsers(outline: Outline, condemned: Iterable<string>, idle: ReadonlySet<string>): Set<string> {
  const doomed = new Set(condemned);
  for (const name of doomed) {
    const owners = idle.size > 0 ? referencesTo(outline, name).map(({ owner }) => owner) : [];
    for (const user of idle) if (outline.bindings.get(user)?.some((node) => owners.includes(node))) doomed.add(user);
  }
  return doomed;
}

/** Turns `const id = register()` into `register()`. */
export function keepOnlyEffect(editor: Editor, file: string, name: string): void {
  const outline = editor.outline(file);
  const [node] = outline.bindings.get(name)!;
  const statement = statementOf(node!);
  const isSole = ts.isVariableStatement(statement) && statement.declarationList.declarations.length === 1;
  const isPlain = isSole && !(ts.getCombinedNodeFlags(node!) & ts.NodeFlags.Using) && ts.isVariableDeclaration(node!);
  const declared = isPlain && ts.isIdentifier(node.name) ? node.initializer : undefined;
  const value = ts.isExportAssignment(statement) ? statement.expression : declared;
  const isCall = value && [ts.isCallExpression, ts.isNewExpression, ts.isAwaitExpression].some((is) => is(value));
  // Without semicolons, a statement that opens with a bracket would join the one before it.
  if (!isCall || !/^(?!function\b|async\b)[\w$]/.test(value.getText()) || !acts(editor, outline, value)) {
    refuse(`Evaluating ${name} in ${file} may have an effect, which a person must judge.`);
  }
  editor.apply(file, [{ start: statement.getStart(), end: value.getStart(), text: '' }]);
}

const isInUse = (outline: Outline, name: string): boolean =>
  exportsOf(outline).has(name) || referencesTo(outline, name).length > 0;

/** Names kept only because evaluating them may do something, and which had a use until now. */
function strandedEffects(editor: Editor, file: string): string[] {
  const outline = editor.outline(file);
  return [...outline.bindings.keys()].filter(
    (name) => mayAct(editor, file, name) && !isInUse(outline, name) && isInUse(editor.before.outline(file), name),
  );
}

/** Removes the condemned names and everything in the file that the edits so far have left unused. */
export function sweep(editor: Editor, file: string, condemned: Iterable<string> = []): void {
  const outline = editor.outline(file);
  const idle = idleBefore(editor, file);
  const doomed = withIdleUsers(outline, condemned, idle);
  const isAnchor = anchorsIn(editor, outline);
  const kept = reached(outline, (name) => !doomed.has(name) && (isAnchor(name) || idle.has(name)));
  const needed = [...doomed].find((name) => kept.has(name) && outline.bindings.has(name));
  if (needed) refuse(`Code or a comment that stays in ${file} still mentions ${needed}.`);
  const garbage = [...outline.bindings].filter(([name]) => !kept.has(name)).flatMap(([, nodes]) => nodes);
  if (garbage.some((node) => runsImportedGetter(editor, outline, node))) {
    refuse(`Unused code in ${file} runs a getter, which may have an effect.`);
  }
  removeParts(editor, file, garbage);
  for (const name of strandedEffects(editor, file)) keepOnlyEffect(editor, file, name);
}
