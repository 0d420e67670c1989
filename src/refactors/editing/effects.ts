// The scan says what *may* have an effect. This says what plainly has one, and so reads well as a bare statement or import.
import { ts } from 'ts-morph';
import type { Editor } from './editor.ts';
import { importOf, isBareImport } from './links.ts';
import { descendants, isScript, type Outline } from './outline.ts';

const ACTING_CALL = /^(?:console\.\w+|process\.(?:on|once|std(?:out|err)\.write)|set(?:Timeout|Interval|Immediate))$/;
const ACTING_NAME = /(?:^|\.)(?:register|listen|subscribe|install|on|addEventListener|write\w*Sync)(?:[A-Z]\w*)?$/;
const MUTATING_METHOD = /^(?:push|unshift|splice|set|add|delete|clear)$/;
const MAX_CALL_DEPTH = 3;

const { FirstAssignment, LastAssignment, PlusPlusToken, MinusMinusToken, VariableStatement, LastStatement } =
  ts.SyntaxKind;

function rootOf(node: ts.Node): ts.Node {
  return ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node) ? rootOf(node.expression) : node;
}

/** What a node assigns to or mutates. */
function writtenBy(node: ts.Node): ts.Node | undefined {
  if (ts.isBinaryExpression(node)) {
    return node.operatorToken.kind >= FirstAssignment && node.operatorToken.kind <= LastAssignment
      ? node.left
      : undefined;
  }
  if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) {
    return node.operator === PlusPlusToken || node.operator === MinusMinusToken ? node.operand : undefined;
  }
  const callee = ts.isCallExpression(node) ? node.expression : undefined;
  return callee && ts.isPropertyAccessExpression(callee) && MUTATING_METHOD.test(callee.name.text) ? callee : undefined;
}

function calleeActs(editor: Editor, outline: Outline, name: string, depth: number): boolean {
  const imported = importOf(outline, name);
  if (!imported) return (outline.bindings.get(name) ?? []).some((node) => acts(editor, outline, node, depth + 1));
  const target = editor.targetOf(outline.file, imported.specifier);
  const origin = target && editor.project.graph.originOf(target, imported.name);
  if (!origin || !isScript(origin.file) || !editor.has(origin.file)) return false;
  const local = editor.project.modules.get(origin.file)?.exports.find((found) => found.name === origin.name)?.local;
  const other = editor.outline(origin.file);
  return (other.bindings.get(local ?? '') ?? []).some((node) => acts(editor, other, node, depth + 1));
}

/** Whether running the code prints, schedules or writes to shared state. A cache is not worth a statement. */
export function acts(editor: Editor, outline: Outline, code: ts.Node, depth = 0): boolean {
  const isShared = (node: ts.Node): node is ts.Identifier => ts.isIdentifier(node) && !outline.localAt(node, node.text);
  return descendants(code).some((node) => {
    const written = writtenBy(node);
    if (written) return isShared(rootOf(written)) && !/cache|memo/i.test(written.getText());
    if (!ts.isCallExpression(node) && !ts.isNewExpression(node)) return false;
    const callee = node.expression;
    if (ACTING_CALL.test(callee.getText()) || (depth === 0 && ACTING_NAME.test(callee.getText()))) return true;
    return depth < MAX_CALL_DEPTH && isShared(callee) && calleeActs(editor, outline, callee.text, depth);
  });
}

/** Whether loading a declaration reads a property for which an imported file has a getter. */
export function runsImportedGetter(editor: Editor, outline: Outline, declaration: ts.Node): boolean {
  return descendants(declaration).some((node) => {
    if (!ts.isPropertyAccessExpression(node) || ts.findAncestor(node, ts.isFunctionLike)) return false;
    const imported = importOf(outline, rootOf(node).getText());
    const target = imported && editor.targetOf(outline.file, imported.specifier);
    const file = target && (editor.project.graph.originOf(target, imported.name)?.file ?? target);
    return file && isScript(file) && editor.has(file) && editor.text(file).includes(`get ${node.name.text}(`);
  });
}

export function mayAct({ project }: Editor, file: string, name: string): boolean {
  return project.modules.get(file)?.declarations.some((found) => found.name === name && found.effects) ?? false;
}

/** Whether loading a file plainly does something. One that is not a script is imported for nothing else. */
export function actsOnLoad(editor: Editor, file: string): boolean {
  if (!isScript(file) || !editor.has(file)) return true;
  const outline = editor.outline(file);
  const isOwnName = (node: ts.Node): boolean =>
    outline.bindings.has(node.getText()) && !importOf(outline, node.getText());
  const runs = (statement: ts.Statement): boolean => {
    const written = ts.isExpressionStatement(statement) && writtenBy(statement.expression);
    if (written) return !isOwnName(rootOf(written));
    return isBareImport(statement) || (statement.kind > VariableStatement && statement.kind <= LastStatement);
  };
  return (
    outline.source.statements.some(runs) ||
    [...outline.bindings].some(([name, nodes]) => mayAct(editor, file, name) && acts(editor, outline, nodes[0]!))
  );
}
