import { ts } from 'ts-morph';
import type { Finding } from '../../model/finding.ts';
import { checkRoute } from '../editing/boundaries.ts';
import type { Editor } from '../editing/editor.ts';
import { importOf } from '../editing/links.ts';
import { descendants, hasModifier, type Outline, type Reference } from '../editing/outline.ts';
import { refuse } from '../editing/refusal.ts';
import {
  declarationBehind,
  declarationOf,
  exportNamesOf,
  replaceEverywhere,
  type Declared,
} from '../editing/replace.ts';
import { functionNode } from './merge-copies.ts';

function functionOf(editor: Editor, { file, local }: Declared): ts.FunctionLikeDeclaration {
  const node = functionNode(editor.outline(file), local);
  const value = ts.isVariableDeclaration(node) ? node.initializer : node;
  const isFunction =
    value && (ts.isFunctionDeclaration(value) || ts.isArrowFunction(value) || ts.isFunctionExpression(value));
  return isFunction ? value : refuse(`${local} in ${file} is not one plain top-level function.`);
}

/** `name`, or `namespace.name`. */
function resolveTarget(editor: Editor, outline: Outline, written: string): Declared | undefined {
  const [first = '', member, deeper] = written.split('.');
  const imported = importOf(outline, first);
  if (imported) checkRoute(editor, outline.file, imported.specifier, member ?? imported.name);
  if (!member) return declarationOf(editor, outline, first);
  const file = imported?.name === '*' && !deeper ? editor.targetOf(outline.file, imported.specifier) : undefined;
  return file ? declarationBehind(editor, { file, name: member }) : undefined;
}

const isAsync = (node: ts.Node): boolean => hasModifier(node, ts.SyntaxKind.AsyncKeyword);

/** Whether the node can tell an argument that is left out from one that is `undefined`. */
function countsArguments(node: ts.Node): boolean {
  return ts.isParameter(node) ? node.dotDotDotToken !== undefined : ts.isIdentifier(node) && node.text === 'arguments';
}

/** Makes the callers of a function that only forwards its parameters call its target. */
export function inlineFunction(editor: Editor, { file, symbol = '' }: Finding, written: string): void {
  const old = { file, local: symbol };
  const target = resolveTarget(editor, editor.outline(file), written) ?? refuse(`${written} is not this repository's.`);
  if (!editor.project.isShipped(file, symbol)) refuse(`${symbol} is there for the tests, or for nobody.`);
  const isExported = (it: Declared): boolean => exportNamesOf(editor.outline(it.file), it.local).length > 0;
  if (isExported(old) && !isExported(target))
    editor.caveats.push(`${target.local} in ${file} is now exported in place of ${symbol}.`);
  const wrapper = functionOf(editor, old);
  const { parameters, body } = wrapper;
  if (parameters.some(({ initializer }) => initializer)) refuse(`${symbol} gives its parameters defaults.`);
  if (isAsync(wrapper) && !isAsync(functionOf(editor, target))) refuse(`${symbol} turns a result into a promise.`);
  const dropsResult = body && ts.isBlock(body) && !body.statements.some(ts.isReturnStatement);
  const takesAny = parameters.some(({ dotDotDotToken }) => dotDotDotToken);
  const called = (editor.outline(target.file).bindings.get(target.local) ?? []).flatMap(descendants);
  const usesThis = called.some(({ kind }) => kind === ts.SyntaxKind.ThisKeyword);
  if (usesThis && written.includes('.')) refuse(`${written} may use the namespace that it is called on.`);
  const fewest = called.some(countsArguments) ? parameters.length - Number(takesAny) : 0;
  const checkUse = ({ node }: Reference): void => {
    const call = node.parent;
    if (ts.isExportSpecifier(call) || ts.isExportAssignment(call)) return;
    if (!ts.isCallExpression(call) || call.expression !== node) refuse(`${symbol} is used other than by calling it.`);
    const passesMore =
      !takesAny && (call.arguments.length > parameters.length || call.arguments.some(ts.isSpreadElement));
    if (passesMore || call.typeArguments) refuse(`A call of ${symbol} passes more than it forwards.`);
    if (call.arguments.length < fewest) refuse(`A call of ${symbol} passes less than it forwards.`);
    const user = ts.isAwaitExpression(call.parent) && isAsync(wrapper) ? call.parent.parent : call.parent;
    if (dropsResult && !ts.isExpressionStatement(user)) refuse(`${symbol} hides a result that a caller would now see.`);
  };
  replaceEverywhere(editor, { old, target, checkUse });
}
