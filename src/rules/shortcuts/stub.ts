import type { Class, Node } from 'oxc-parser';
import type { Draft } from '../../model/finding.ts';
import type { CodeContext, Visitor } from '../../model/rule.ts';
import { dottedName, type FunctionNode } from '../../workspace/facts/syntax.ts';
import { proseIn } from '../comments.ts';
import { survey } from '../design/survey.ts';
import { usagesIn } from '../design/usage.ts';
import { allNotes } from '../notes.ts';
import type { Rule } from '../rule.ts';
import { functionName, PRODUCTION, statementsOf, stringOf } from '../syntax.ts';

type Stub = Pick<Draft, 'line' | 'column' | 'symbol' | 'message' | 'fix'> & { owner: string };

const MAY_HAVE_STUBS = /implement|todo/i;
const UNFINISHED = /not.?(?:yet.?)?implemented|unimplemented|to be implemented|implement me|^todo\b/i;
const PROMISED =
  /^(?:todo|fixme)\W*(?:\w+ )?implement|^not (?:yet )?implemented|in a real (?:implementation|app)|^placeholder implementation/im;

/** Left for a subclass to fill, or refused on purpose. */
const DELIBERATE =
  /sub.?class|overrid|derived|abstract|must |should |support|instead|intention|\b(?:for|in|on|by) (?!now)\S/i;

function isEmptyValue(node: Node | null): boolean {
  if (!node || node.type === 'Literal') return true;
  if (node.type === 'ArrayExpression') return node.elements.length === 0;
  return node.type === 'ObjectExpression' ? node.properties.length === 0 : dottedName(node) === 'undefined';
}

function throwsUnfinished(statement: Node): boolean {
  if (statement.type !== 'ThrowStatement') return false;
  const { argument } = statement;
  const isMade = argument.type === 'NewExpression' || argument.type === 'CallExpression';
  const text = stringOf(isMade ? argument.arguments[0] : argument) ?? '';
  return (UNFINISHED.test(text) || (isMade && UNFINISHED.test(dottedName(argument.callee)))) && !DELIBERATE.test(text);
}

function symptomOf(context: CodeContext, fn: FunctionNode): string | undefined {
  const [only, ...others] = statementsOf(fn);
  if (fn.body?.type !== 'BlockStatement' || others.length > 0) return undefined;
  if (only && throwsUnfinished(only)) return 'only throws "not implemented"';
  const isHollow = !only || (only.type === 'ReturnStatement' && isEmptyValue(only.argument));
  return isHollow && PROMISED.test(proseIn(context, fn.body))
    ? 'does nothing but promise an implementation'
    : undefined;
}

function isBase({ abstract, id }: Class): boolean {
  return Boolean(abstract) || /^(?:Abstract|Base)[A-Z]|Base$/.test(id?.name ?? '');
}

function visit(context: CodeContext<Stub>): Visitor {
  function check(fn: FunctionNode): void {
    const symptom = symptomOf(context, fn);
    const parent = context.ancestors.at(-1)!;
    // A callback, or a member of an object such as a context's default value, stands in until the real one comes.
    if (
      !symptom ||
      !/^(?:Program|Export|MethodDefinition|PropertyDefinition|VariableDeclarator|Block)/.test(parent.type)
    )
      return;
    const symbol = functionName([...context.ancestors, fn]);
    if (UNFINISHED.test(symbol ?? '') || fn.returnType?.typeAnnotation.type === 'TSNeverKeyword') return;
    const stub = { symbol, message: `${symbol} ${symptom}.`, fix: 'Write it, or delete it and whatever calls it.' };
    const owner = context.ancestors.at(-3);
    // The subclasses of a class with no declaration cannot be traced.
    if (owner?.type === 'ClassExpression') return;
    if (owner?.type !== 'ClassDeclaration' || !owner.id) context.report({ at: fn, ...stub });
    else if (!isBase(owner)) context.note({ ...stub, ...context.position(parent.start), owner: owner.id.name });
  }
  if (!MAY_HAVE_STUBS.test(context.text)) return {};
  return { FunctionDeclaration: check, FunctionExpression: check, ArrowFunctionExpression: check };
}

export const stub: Rule<Stub> = {
  id: 'shortcuts/stub',
  severity: 'warning',
  summary: 'A function that only throws "not implemented", or that is empty but for a promise to implement it.',
  reason:
    'It passes the type check and looks finished to its callers. Exempt: methods of a class that is abstract or ' +
    'extended, errors that tell subclasses what to do or refuse on purpose, default values in objects, and tests.',
  example: {
    invalid: "function refund(order) {\n  throw new Error('Not implemented');\n}",
    valid: "abstract class Gateway {\n  refund(order) {\n    throw new Error('Not implemented');\n  }\n}",
  },
  roles: PRODUCTION,
  needs: [survey],
  local: 'visit',
  visit,
  conclude(context) {
    for (const { owner, ...draft } of allNotes(context)) {
      if (usagesIn(context).of({ file: draft.file, symbol: owner }).heirs.length === 0) context.report(draft);
    }
  },
};
