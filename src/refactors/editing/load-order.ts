// An import also runs a module. These checks keep what runs, and in which order, the same from every entry point.
import { ts } from 'ts-morph';
import { memoize } from '../../model/collections.ts';
import type { Editor } from './editor.ts';
import { importOf, linksFrom, linksTo, parsedLinks, type Link } from './links.ts';
import { descendants, isInType, isScript } from './outline.ts';

export const isStylesheet = (file: string): boolean => /\.(?:css|s[ac]ss|less|styl)$/.test(file);

/** Marks a package that is imported only for what it does. */
const PACKAGE = '\0';

const GLOBAL_STATE = /^(?:process|globalThis|global|window|self|document|localStorage|Deno|Bun)$/;
const HOLDS_VALUES = new Set(['variable', 'class', 'enum']);

const isEager = (link: Link): boolean => ['static', 'reexport', 'require'].includes(link.kind) && !link.typeOnly;

type Loads = (file: string) => string[];

/** Files that differ between the two states are parsed in both, so that both are judged by the same rules. */
function loadsIn(editor: Editor, differing: ReadonlySet<string>): Loads {
  return memoize((file: string) =>
    (differing.has(file) ? parsedLinks(editor, file) : linksFrom(editor, file))
      .filter(isEager)
      .flatMap(({ to, names, specifier }) => to ?? (names.length === 0 ? PACKAGE + specifier : [])),
  );
}

/** The order in which modules finish loading. A loop, since chains can be longer than the call stack. */
function evaluationOrder(entry: string, loads: Loads): string[] {
  const order: string[] = [];
  const seen = new Set([entry]);
  const stack = [{ file: entry, pending: loads(entry).toReversed() }];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const file = top.pending.pop();
    if (file === undefined) order.push(stack.pop()!.file);
    else if (!seen.has(file)) {
      seen.add(file);
      stack.push({ file, pending: loads(file).toReversed() });
    }
  }
  return order;
}

/** Every module that loading a file runs, itself included. */
export function loadedBy(editor: Editor, file: string): string[] {
  return evaluationOrder(file, loadsIn(editor, new Set()));
}

/** Where loading can begin and reach one of the files. Tests count only when nothing else does. */
function entriesReaching(editor: Editor, files: readonly string[]): string[] {
  const { project } = editor;
  const reaching = new Set(files);
  const entries: string[] = [];
  for (const file of reaching) {
    const links = linksTo(editor, file);
    for (const link of links) if (isEager(link)) reaching.add(link.from);
    if (project.isEntry(file) || links.some(({ kind }) => kind === 'lazy')) entries.push(file);
  }
  const isTest = (file: string): boolean => project.roleOf(file) === 'test';
  return entries.some((file) => !isTest(file)) ? entries : [...reaching].filter(isTest);
}

function hasEffects({ project }: Editor, file: string): boolean {
  return project.modules.get(file)?.effects ?? (file.startsWith(PACKAGE) || isStylesheet(file));
}

const isEagerUse = (node: ts.Node): boolean => !isInType(node) && !ts.findAncestor(node, ts.isFunctionLike);

/** Whether a file, as it loads, reads what another module may have set: `process.env`, or a value that it imports. */
function readsSharedState(editor: Editor, file: string): boolean {
  const hasValues = editor.project.modules.get(file)?.declarations.some(({ kind }) => HOLDS_VALUES.has(kind));
  if (!hasValues || !isScript(file)) return false;
  const outline = editor.outline(file);
  const isShared = (name: string): boolean =>
    GLOBAL_STATE.test(name) || editor.targetOf(file, importOf(outline, name)?.specifier ?? '') !== undefined;
  const isRead = ({ parent }: ts.Node): boolean =>
    !ts.isExportSpecifier(parent) && !ts.isExpressionWithTypeArguments(parent);
  return outline.references().some(({ name, node }) => isShared(name) && isEagerUse(node) && isRead(node));
}

/** A module with no effect of its own that would now read shared state on the other side of one that has. */
function movedReader(editor: Editor, oldOrder: readonly string[], newOrder: readonly string[]): string | undefined {
  const [was, is] = [oldOrder, newOrder].map((order) => {
    let effects = 0;
    return new Map(order.map((file) => [file, hasEffects(editor, file) ? ++effects : effects]));
  });
  return newOrder.find((file) => was!.has(file) && was!.get(file) !== is!.get(file) && readsSharedState(editor, file));
}

function readsWhileLoading(editor: Editor, file: string, local: string): boolean {
  if (hasEffects(editor, file) || !isScript(file)) return true;
  return editor
    .outline(file)
    .references()
    .some(({ name, node }) => name === local && isEagerUse(node));
}

/** A module that, in a cycle, would now read an import before the module that declares it has run. */
function earlyReader(editor: Editor, oldOrder: readonly string[], newOrder: readonly string[]): string | undefined {
  const [was, is] = [oldOrder, newOrder].map((order) => new Map(order.map((file, index) => [file, index])));
  const isReady = (at: Map<string, number>, origin: string, file: string): boolean =>
    !(at.get(origin)! > at.get(file)!);
  const readsEarly = ({ from, to, names }: Link): boolean =>
    names.some(({ name, local }) => {
      if (!local || !to) return false;
      const origin = editor.project.graph.originOf(to, name)?.file ?? to;
      return isReady(was!, origin, from) && !isReady(is!, origin, from) && readsWhileLoading(editor, from, local);
    });
  return newOrder.find((file) => linksFrom(editor, file).filter(isEager).some(readsEarly));
}

/** A module with a top-level `await` holds up those that import it, and no others, wherever it stands in the order. */
function awaitsOnLoad(editor: Editor, file: string): boolean {
  if (!isScript(file) || !editor.project.modules.get(file)?.effects || !editor.text(file).includes('await'))
    return false;
  const awaits = (node: ts.Node): boolean => ts.isAwaitExpression(node) || node.kind === ts.SyntaxKind.AwaitKeyword;
  return descendants(editor.outline(file).source).some((node) => awaits(node) && isEagerUse(node));
}

/** The modules that may act as they load, and that `after` loads in another order than `before`, or not at all. */
export function disturbedModules(before: Editor, after: Editor): string[] {
  const differing = new Set([...after.touched, ...(after.before === before ? [] : after.before.touched)]);
  const [oldLoads, newLoads] = [loadsIn(before, differing), loadsIn(after, differing)];
  const relinked = [...differing].filter((file) => oldLoads(file).join() !== newLoads(file).join());
  for (const entry of entriesReaching(before, relinked)) {
    const [oldOrder, newOrder] = [evaluationOrder(entry, oldLoads), evaluationOrder(entry, newLoads)];
    if (oldOrder.join() === newOrder.join()) continue;
    const [was, is] = [oldOrder, newOrder].map((order) => order.filter((file) => hasEffects(before, file)));
    if (was!.join() !== is!.join()) return displaced(was!, is!).map((file) => file.replace(PACKAGE, ''));
    const reader = earlyReader(after, oldOrder, newOrder) ?? movedReader(before, oldOrder, newOrder);
    if (reader) return [reader];
  }
  return relinked
    .filter((file) => before.has(file) && after.has(file))
    .flatMap((file) => inOnlyOne(evaluationOrder(file, oldLoads), evaluationOrder(file, newLoads)))
    .filter((file) => before.has(file) && awaitsOnLoad(before, file));
}

function inOnlyOne(was: readonly string[], is: readonly string[]): string[] {
  const [inOld, inNew] = [new Set(was), new Set(is)];
  return [...was, ...is].filter((file) => inOld.has(file) !== inNew.has(file));
}

/** Those that only one order holds, or else those that stand at different places. */
function displaced(was: readonly string[], is: readonly string[]): string[] {
  const inOne = inOnlyOne(was, is);
  return inOne.length > 0 ? inOne : was.filter((file, index) => file !== is[index]);
}
