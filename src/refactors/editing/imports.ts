// Adds imports, and points existing ones at other files.
import { ts } from 'ts-morph';
import { compareText } from '../../model/collections.ts';
import type { TextEdit } from '../../model/finding.ts';
import { removeParts, replacing, vacatedIn } from './bindings.ts';
import type { Editor } from './editor.ts';
import { isBareImport, isTypeStatement, linkStatements, takenBy, type LinkStatement, type Name } from './links.ts';
import { isScript, type Outline } from './outline.ts';
import { refuse } from './refusal.ts';
import { startWithComments } from './removal.ts';
import { isRelative, specifierFor, styleOf, type Style } from './style.ts';

/** An export of one of the repository's files. */
export interface Source {
  file: string;
  name: string;
}

const inserting = (at: number, text: string): TextEdit => ({ start: at, end: at, text });
const comesAfter = (a: string, b: string): boolean => compareText(a.toLowerCase(), b.toLowerCase()) > 0;

function entryOf({ name, local, as }: Name): string {
  return name === (local ?? as) ? name : `${name} as ${local ?? as}`;
}

function statementText(taken: Name, specifier: string, { quote, semicolon, padding }: Style): string {
  const named = `{${padding}${entryOf(taken)}${padding}}`;
  const whole = taken.name === '*' ? `* as ${taken.local ?? taken.as}` : undefined;
  const clause = whole ?? (taken.name === 'default' && taken.local ? taken.local : named);
  const keyword = `${taken.local ? 'import' : 'export'}${taken.typeOnly ? ' type' : ''}`;
  return `${keyword} ${clause} from ${quote}${specifier}${quote}${semicolon}`;
}

/** Adds a name to the braces of a statement that already takes others, in order if they are in order. */
function joining(outline: Outline, specifier: string, taken: Name): TextEdit | undefined {
  if (taken.name === '*' || (taken.name === 'default' && taken.local)) return undefined;
  const candidates = linkStatements(outline)
    .filter((statement) => statement.moduleSpecifier.text === specifier)
    .filter((statement) => ts.isImportDeclaration(statement) === (taken.local !== undefined))
    .map((statement) => ({
      isType: isTypeStatement(statement),
      listed: takenBy(statement).filter(({ node }) => ts.isImportSpecifier(node) || ts.isExportSpecifier(node)),
    }));
  const marksInline = ({ listed }: (typeof candidates)[number]): boolean => listed.some(({ typeOnly }) => typeOnly);
  const found = candidates.find((it) => it.listed.length > 0 && (taken.typeOnly ? marksInline(it) : !it.isType));
  if (!found) return undefined;
  const entry = (taken.typeOnly && !found.isType ? 'type ' : '') + entryOf(taken);
  const last = found.listed.at(-1)!.node;
  const gap = /\n[ \t]*$/.exec(outline.text.slice(last.pos, last.getStart()))?.[0] ?? ' ';
  const isSorted = found.listed.every(({ name }, index, all) => index === 0 || comesAfter(name, all[index - 1]!.name));
  const next = isSorted ? found.listed.find(({ name }) => comesAfter(name, taken.name))?.node : undefined;
  return next ? inserting(next.getStart(), `${entry},${gap}`) : inserting(last.end, `,${gap}${entry}`);
}

function afterLine({ text }: Outline, node: ts.Node, line: string): TextEdit {
  return inserting(node.end + text.slice(node.end).search(/\r?\n|$/), `\n${line}`);
}

/** Among the imports of its own sort, in order; in a file without imports, below the header and directives. */
function placing(outline: Outline, specifier: string, line: string): TextEdit {
  const imports = linkStatements(outline).filter(ts.isImportDeclaration) as LinkStatement[];
  const alike = imports.filter(
    (it) => !isBareImport(it) && isRelative(it.moduleSpecifier.text) === isRelative(specifier),
  );
  const order = (text: string): string => text.replace(/^\.\//, '~');
  const next = alike.find(({ moduleSpecifier }) => comesAfter(order(moduleSpecifier.text), order(specifier)));
  if (next && next.getStart() === startWithComments(outline.text, next)) return inserting(next.getStart(), `${line}\n`);
  const last = alike.at(-1) ?? imports.at(-1);
  if (last) return afterLine(outline, last, line);
  const first = outline.source.statements.find(
    (node) => !ts.isExpressionStatement(node) || !ts.isStringLiteral(node.expression),
  );
  return first
    ? inserting(startWithComments(outline.text, first), `${line}\n\n`)
    : inserting(outline.text.length, `${line}\n`);
}

/** Adds an import or re-export. `model` is a file to take the style from when this one shows none. */
export function addLink(editor: Editor, file: string, specifier: string, taken: Name, model = file): void {
  const outline = editor.outline(file);
  const models = [file, model].filter((each) => isScript(each) && editor.before.has(each));
  const line = statementText(taken, specifier, styleOf(...models.map((each) => editor.before.outline(each))));
  // In the place of the import that it replaces, modules load in the order that they did.
  const replaced = vacatedIn(editor, file).at(-1);
  const placed = (): TextEdit => (replaced ? afterLine(outline, replaced, line) : placing(outline, specifier, line));
  editor.apply(file, [joining(outline, specifier, taken) ?? placed()]);
}

export function addImport(editor: Editor, file: string, source: Source, local: string, typeOnly = false): void {
  addLink(editor, file, specifierFor(editor, file, source.file), { name: source.name, local, typeOnly }, source.file);
}

type Route = (taken: Name) => Source | undefined;

/** When every name goes to one new file under its old name, only the specifier changes. */
function swapSpecifier(editor: Editor, file: string, statement: LinkStatement, route: Route): boolean {
  const moves = takenBy(statement).map((taken) => ({ taken, source: route(taken) }));
  const target = moves[0]?.source?.file;
  if (!target || moves.some(({ taken, source }) => source?.file !== target || source.name !== taken.name)) return false;
  const specifier = specifierFor(editor, file, target);
  if (moves.every(({ taken }) => joining(editor.outline(file), specifier, taken))) return false;
  const quote = statement.moduleSpecifier.getText()[0];
  editor.apply(file, [replacing(statement.moduleSpecifier, `${quote}${specifier}${quote}`)]);
  return true;
}

/** Makes the names that `file` takes from `specifier` come from where `route` says. */
export function redirect(editor: Editor, file: string, specifier: string, route: Route): void {
  const [from, variant] = editor.targetsOf(file, specifier);
  if (variant) refuse(`${specifier} in ${file} leads to more than one file.`);
  const moveOf: Route = (taken) =>
    [route(taken)].find((source) => source && (source.file !== from || source.name !== taken.name));
  const nextStatement = (): LinkStatement | undefined =>
    linkStatements(editor.outline(file)).find(
      (it) => it.moduleSpecifier.text === specifier && takenBy(it).some(moveOf),
    );
  for (let statement = nextStatement(); statement; statement = nextStatement()) {
    if (swapSpecifier(editor, file, statement, moveOf)) continue;
    // The last name first, so that statements added just below this one end up in the order of the names.
    const old = takenBy(statement).findLast(moveOf)!;
    const source = moveOf(old)!;
    const outline = editor.outline(file);
    const [taken, target] = [{ ...old, name: source.name }, specifierFor(editor, file, source.file)];
    const line = statementText(taken, target, styleOf(outline));
    editor.apply(file, [joining(outline, target, taken) ?? afterLine(outline, statement, line)]);
    const isOld = ({ name, local, as }: Name): boolean => name === old.name && local === old.local && as === old.as;
    removeParts(editor, file, [takenBy(nextStatement()!).find(isOld)!.node]);
  }
}
