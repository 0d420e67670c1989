import type { Class, Node } from 'oxc-parser';
import type { CodeContext } from '../../model/rule.ts';
import { listOf } from '../../model/words.ts';
import { dottedName, isFunction, type FunctionNode } from '../../workspace/facts/syntax.ts';
import { allNotes } from '../notes.ts';
import type { ProjectContext, Rule } from '../rule.ts';
import { keyOf, soleExpression, statementsOf, unwrap } from '../syntax.ts';
import { survey } from './survey.ts';
import { declaredAt, forwardsParameters, freeFunctions, isDecorated, isKeptOnPurpose } from './top-level.ts';
import { topLevel, topLevelClasses, type Declared, type TopLevel } from './top-level.ts';
import { describe, guardsBoundary, isInternal, placeOf, usagesIn } from './usage.ts';

interface Indirection {
  kind: 'factory' | 'choice' | 'registry';
  place: Declared;
  /** The one thing that it can give, as its file names it. */
  product: string;
}

const REGISTRY = /(?:registry|strateg(?:y|ies)|factories|providers|adapters|handlers|implementations)(?:_?map)?$/i;

/** The class that a function makes from nothing but its own parameters. */
function classMadeBy(fn: FunctionNode): string | undefined {
  const made = soleExpression(fn);
  if (made?.type !== 'NewExpression' || made.typeArguments || fn.typeParameters || fn.async) return undefined;
  if (statementsOf(fn)[0]?.type === 'ExpressionStatement' || !forwardsParameters(fn, made.arguments)) return undefined;
  const name = dottedName(made.callee);
  return fn.params.some((param) => dottedName(param) === name) ? undefined : name;
}

function classMadeByClass(node: Class): string | undefined {
  const [only, ...others] = node.body.body;
  if (others.length > 0 || node.superClass || node.implements?.length || isDecorated(node)) return undefined;
  return only?.type === 'MethodDefinition' && only.kind === 'method' ? classMadeBy(only.value) : undefined;
}

function withoutBlocks(statement: Node): Node[] {
  if (statement.type === 'BlockStatement') return statement.body.flatMap(withoutBlocks);
  if (statement.type !== 'SwitchStatement') return [statement];
  return statement.cases.flatMap(({ consequent }) => consequent.flatMap(withoutBlocks));
}

/** The class that every branch of a `switch` makes, leaving aside those that throw. */
function classChosenBy(fn: FunctionNode): string | undefined {
  const body = statementsOf(fn);
  if (body[0]?.type !== 'SwitchStatement') return undefined;
  const [only, ...others] = body.flatMap(withoutBlocks).filter(({ type }) => type !== 'ThrowStatement');
  const made = only?.type === 'ReturnStatement' && only.argument;
  return made && made.type === 'NewExpression' && others.length === 0 ? dottedName(made.callee) : undefined;
}

function entriesOf(table: Node): (Node | null | undefined)[] {
  if (table.type === 'TSAsExpression' || table.type === 'TSSatisfiesExpression') return entriesOf(table.expression);
  if (table.type === 'ArrayExpression') return table.elements;
  if (table.type === 'ObjectExpression') {
    return table.properties.map((entry) => (entry.type === 'Property' && keyOf(entry) ? entry.value : null));
  }
  if (table.type !== 'NewExpression' || dottedName(table.callee) !== 'Map' || !table.arguments[0]) return [];
  return entriesOf(table.arguments[0]).map((pair) => (pair?.type === 'ArrayExpression' ? pair.elements[1] : null));
}

function soleEntry({ name, value, statement }: TopLevel): string | undefined {
  if (!REGISTRY.test(name) || ('kind' in statement && statement.kind !== 'const')) return undefined;
  const [only, ...others] = entriesOf(unwrap(value));
  if (!only || others.length > 0) return undefined;
  const entry = isFunction(only) ? soleExpression(only) : only;
  return entry && dottedName(entry.type === 'NewExpression' ? entry.callee : entry);
}

function noteIndirections(context: CodeContext<Indirection>): void {
  const note = (kind: Indirection['kind'], item: TopLevel, product: string | undefined): void => {
    if (product && !isKeptOnPurpose(context, item)) context.note({ kind, place: declaredAt(context, item), product });
  };
  for (const item of freeFunctions(context)) {
    note('factory', item, classMadeBy(item.value));
    note('choice', item, classChosenBy(item.value));
  }
  for (const item of topLevelClasses(context.program)) note('factory', item, classMadeByClass(item.value));
  for (const item of topLevel(context.program)) note('registry', item, soleEntry(item));
}

function judge(context: ProjectContext<Indirection>, file: string, { kind, place, product }: Indirection): void {
  const { project } = context;
  const { symbol } = place;
  const usage = usagesIn(context).of({ file, symbol });
  const target = usagesIn(context).resolve(file, product);
  const declarations = target && project.modules.get(target.file)?.declarations;
  if (!target || target.symbol === symbol || !declarations?.some(({ name }) => name === target.symbol)) return;
  if (usage.escapes || usage.hidden || usage.heirs.length > 0 || !isInternal(context, { file, symbol })) return;
  if (guardsBoundary(project, file, usage, target.file)) return;
  const only = describe(target, file);
  const where = usage.importers.size > 0 ? ` in ${listOf([...usage.importers].sort())}` : '';
  const direct = kind === 'registry' ? target.symbol : `new ${target.symbol}(…)`;
  const start = where && !usagesIn(context).of(target).exportedBy ? `Export ${target.symbol}, use` : 'Use';
  context.report({
    file,
    ...place,
    message: {
      factory: `${symbol} only calls the constructor of ${only}.`,
      choice: `${symbol} chooses among one class, ${only}.`,
      registry: `${symbol} has one entry, ${only}, and nothing adds another.`,
    }[kind],
    fix: `${start} ${direct} in place of ${symbol}${where}, then delete ${symbol}.`,
    related: [placeOf(project, target)],
  });
}

export const trivialFactory: Rule<Indirection> = {
  id: 'design/trivial-factory',
  severity: 'warning',
  summary: 'A factory that only calls `new`, or a registry or strategy with one entry.',
  reason:
    'It has the form of a choice and makes none. Exempt: factories that are injected or mocked, that add arguments ' +
    'or captured state, or that stand at the edge of a layer, and registries that other code fills.',
  example: {
    invalid: 'class Cart {}\nfunction createCart(owner) {\n  return new Cart(owner);\n}',
    valid: "class Cart {}\nconst cart = new Cart('guest');",
  },
  needs: [survey],
  visit: (context) => ({ Program: () => noteIndirections(context) }),
  conclude(context) {
    for (const note of allNotes(context)) judge(context, note.file, note);
  },
};
