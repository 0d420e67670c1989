import { isBuiltin } from 'node:module';
import path from 'node:path';
import { ts } from 'ts-morph';
import type { Finding, Place } from '../../model/finding.ts';
import { folderOf, joinPath, spellingsOf } from '../../workspace/paths.ts';
import type { Editor } from '../editing/editor.ts';
import { importOf } from '../editing/links.ts';
import { isInType, isReference, referencesTo, type Outline, type Reference } from '../editing/outline.ts';
import { refuse } from '../editing/refusal.ts';
import { fileStem, relocate } from '../editing/relocate.ts';
import { declarationOf, exportNamesOf, replaceEverywhere, type Declared } from '../editing/replace.ts';
import { isRelative } from '../editing/style.ts';

/** These mean something else in every file. */
const OF_THE_FILE = /^(?:import|require|module|exports|__dirname|__filename|eval)$/;

/** Methods that only call the function that they are given. */
const ONLY_CALLS = /\.(?:map|flatMap|filter|forEach|find\w*|some|every|reduce|sort|toSorted|replace\w*|then|catch)$/;

const SHARED_HOME = /util|helper|shared|common/i;

const { SemicolonToken, CommaToken, ExportKeyword, DefaultKeyword, SyntaxList } = ts.SyntaxKind;

/** A function that keeps its name for good: one declaration, or a `const`. */
export function functionNode(outline: Outline, local: string): ts.FunctionDeclaration | ts.VariableDeclaration {
  const [node, overload] = outline.bindings.get(local) ?? [];
  const isConstant = node && ts.isVariableDeclaration(node) && ts.getCombinedNodeFlags(node) & ts.NodeFlags.Const;
  if (node && !overload && (isConstant || ts.isFunctionDeclaration(node))) return node;
  return refuse(`${local} in ${outline.file} is not one plain top-level function.`);
}

/** What a name from outside the function stands for, in words that are the same in any file. */
function meaningOf(editor: Editor, outline: Outline, name: string): string {
  const declared = declarationOf(editor, outline, name);
  const imported = importOf(outline, name);
  if (!imported) return declared ? `${declared.file} ${declared.local}` : name;
  const { specifier } = imported;
  if (declared) return `${declared.file} ${declared.local} ${specifier.split('?')[1] ?? ''}`;
  // Each package has its own versions and aliases, and each folder its own generated files.
  const home = isRelative(specifier) ? folderOf(outline.file) : editor.project.packageOf(outline.file)?.dir;
  return `${isBuiltin(specifier) ? '' : home} ${specifier} ${imported.name}`;
}

const hasJsx = (node: ts.Node): boolean => /<\/|\/>/.test(node.getText());

function isDeclaredName(node: ts.Identifier): boolean {
  const declares = [ts.isVariableDeclaration, ts.isParameter, ts.isBindingElement, ts.isFunctionDeclaration];
  return declares.some((is) => is(node.parent)) && (node.parent as ts.NamedDeclaration).name === node;
}

/** In `{ name }` the spelling is also that of a property. */
function isShorthand({ parent }: ts.Identifier): boolean {
  const isTaken = ts.isBindingElement(parent) && ts.isObjectBindingPattern(parent.parent) && !parent.propertyName;
  return isTaken || ts.isShorthandPropertyAssignment(parent);
}

/** The function's syntax, with its own names numbered and all other names replaced by their meaning. */
function canonicalForm(editor: Editor, { file, local }: Declared): string {
  const outline = editor.outline(file);
  const numbers = new Map<ts.Symbol, number>();
  const spell = (node: ts.Identifier): string => {
    if (!isReference(node) && !isDeclaredName(node)) return node.text;
    const symbol = outline.localAt(node, node.text);
    if (symbol && !numbers.has(symbol)) numbers.set(symbol, numbers.size);
    const outer = (): string => (node.text === local ? 'itself' : meaningOf(editor, outline, node.text));
    return `${isShorthand(node) ? node.text : ''} ${symbol ? numbers.get(symbol) : outer()}`;
  };
  const form = (node: ts.Node): unknown[] => {
    if (ts.isJSDoc(node) || [SemicolonToken, CommaToken, ExportKeyword, DefaultKeyword].includes(node.kind)) return [];
    const children = node.getChildren();
    if (node.kind === SyntaxList) return children.flatMap(form);
    if (children.length > 0) return [[node.kind, ...children.flatMap(form)]];
    const isProperty = ts.isIdentifier(node) && !isReference(node);
    if (OF_THE_FILE.test(node.getText()) && !isProperty) refuse(`${local} depends on the file that it is in.`);
    return [node.kind, ts.isIdentifier(node) ? spell(node) : ts.isStringLiteral(node) ? node.text : node.getText()];
  };
  const node = functionNode(outline, local);
  if (hasJsx(node) && /@jsx/.test(outline.text)) refuse(`${local} depends on the JSX settings of ${file}.`);
  return JSON.stringify(form(node));
}

/** Two functions become one object, so neither may be given properties, asked its name, compared or reassigned. */
function checkUse({ node }: Reference): void {
  const { parent } = node;
  const isMember =
    (ts.isPropertyAccessExpression(parent) || ts.isElementAccessExpression(parent)) && parent.expression === node;
  const isOperand = [ts.isBinaryExpression, ts.isNewExpression, ts.isArrayLiteralExpression].some((is) => is(parent));
  if (!isInType(node) && (isMember || isOperand)) {
    refuse(`${node.text} is used as an object, not only as a function.`);
  }
}

/** What is handed the copy may go by its name or identity, as a set of listeners does. */
function checkUseOfCopy(use: Reference): void {
  checkUse(use);
  const { parent, text } = use.node;
  const isArgument = ts.isCallExpression(parent) && parent.expression !== use.node;
  if (isArgument && !ONLY_CALLS.test(parent.expression.getText())) {
    refuse(`${text} is handed to code that may tell it from its copy.`);
  }
}

function checkSame(editor: Editor, target: Declared, copies: readonly Declared[]): void {
  const dead = [target, ...copies].find(({ file, local }) => !editor.project.isLive(file, local));
  if (dead) refuse(`${dead.local} in ${dead.file} is dead code, to be removed and not shared.`);
  const form = canonicalForm(editor, target);
  const kept = functionNode(editor.outline(target.file), target.local);
  for (const use of referencesTo(editor.outline(target.file), target.local)) checkUse(use);
  for (const old of copies) {
    if (canonicalForm(editor, old) !== form) {
      refuse(`${old.local} in ${old.file} differs from ${target.local} in its types, or in what a name means.`);
    }
    const comesFirst = old.file === target.file && functionNode(editor.outline(old.file), old.local).pos < kept.pos;
    if (comesFirst && ts.isVariableDeclaration(kept)) refuse(`${old.local} may be used before ${target.local} is set.`);
  }
}

function moveToNewFile(editor: Editor, old: Declared, folder: string): Declared {
  const node = functionNode(editor.outline(old.file), old.local);
  const extension = path.extname(old.file).replace(/x$/, hasJsx(node) ? 'x' : '');
  const neighbour = [...editor.project.modules.keys()].find((file) => folderOf(file) === folder) ?? old.file;
  const file = joinPath(folder, fileStem(old.local, neighbour) + extension);
  if (spellingsOf(file).some((taken) => editor.has(taken))) refuse(`${file} would be its place, and is taken.`);
  relocate(editor, old, file, false);
  return { file, local: old.local };
}

/** Replaces the copies of a function with the one to keep, provided that they are the same in meaning too. */
export function mergeCopies(
  editor: Editor,
  finding: Finding,
  { keep, folder }: { keep: Place; folder?: string },
): void {
  const toDeclared = ({ file, symbol = '' }: Place): Declared => ({ file, local: symbol });
  const kept = toDeclared(keep);
  const copies = [finding, ...(finding.related ?? [])]
    .map(toDeclared)
    .filter(({ file, local }) => file !== kept.file || local !== kept.local);
  checkSame(editor, kept, copies);
  const target = folder === undefined ? kept : moveToNewFile(editor, kept, folder);
  const isPrivate = exportNamesOf(editor.outline(target.file), target.local).length === 0;
  const isFar = copies.some(({ file }) => folderOf(file) !== folderOf(target.file));
  if (isPrivate && isFar && !SHARED_HOME.test(target.file)) {
    editor.caveats.push(`${target.local} is now shared from ${target.file}, and may deserve a file of its own.`);
  }
  for (const old of copies) replaceEverywhere(editor, { old, target, checkUse: checkUseOfCopy });
}
