import type { Class, MethodDefinition } from 'oxc-parser';
import { sum } from '../../model/collections.ts';
import type { CodeContext, Visitor } from '../../model/rule.ts';
import { count, listOf } from '../../model/words.ts';
import { type FunctionNode } from '../../workspace/facts/syntax.ts';
import { maskSecrets } from '../exposure/credentials.ts';
import { allNotes } from '../notes.ts';
import { isComponentKit } from '../places.ts';
import type { ProjectContext, Rule } from '../rule.ts';
import { keyOf, sourceOf } from '../syntax.ts';
import { addCall, KNOWN_KEYS, mergeCalls, SPREAD, type Calls } from './calls.ts';
import { optionsOf, type Option } from './options.ts';
import { survey } from './survey.ts';
import { freeFunctions, isDecorated, topLevelClasses } from './top-level.ts';
import { isInternal, usagesIn } from './usage.ts';

interface Callable {
  symbol: string;
  line: number;
  column: number;
  options: Option[];
  /** The calls of a private method, which are all in its file. */
  calls?: Calls;
}

const SAME_LITERAL_CALLS = 3;

/** Props that components offer by convention, or that come by other ways than attributes. */
const CONVENTIONAL = /^(?:children|class(?:Name)?|style|ref|key|id|value|onChange|asChild|data-.*|aria-.*)$/;

function methodsOf(node: Class): MethodDefinition[] {
  const methods = node.body.body.filter((member) => member.type === 'MethodDefinition') as MethodDefinition[];
  const overloaded = new Set(methods.filter(({ value }) => !value.body).map(keyOf));
  return isDecorated(node) ? [] : methods.filter((method) => !overloaded.has(keyOf(method)) && !method.override);
}

function isPrivate(method: MethodDefinition): boolean {
  return method.kind === 'method' && (method.accessibility === 'private' || method.key.type === 'PrivateIdentifier');
}

/** Callers may leave an error's details out, and `new this()` is a call that we do not see. */
function hasJudgedConstructor(name: string, source: string): boolean {
  return !/(?:Error|Exception)$/.test(name) && !/\bnew this\b/.test(source);
}

function visit(context: CodeContext<Callable>): Visitor {
  const note = (symbol: string, offset: number, fn: FunctionNode, calls?: Calls): void => {
    const options = optionsOf(fn, context).filter(
      ({ name, slot }) => !name.startsWith('_') && !(slot.includes('.') && CONVENTIONAL.test(name)),
    );
    if (options.length > 0) context.note({ symbol, ...context.position(offset), options, calls });
  };
  for (const { name, id, value } of freeFunctions(context)) note(name, id.start, value);

  const classes = topLevelClasses(context.program).map((item) => ({ ...item, methods: methodsOf(item.value) }));
  const privateNames = classes.flatMap(({ methods }) => methods.filter(isPrivate).map(keyOf));
  /** A method leaves this map when it is used in any other way than a call. */
  const privateCalls = new Map(privateNames.map((name): [unknown, Calls] => [name, { count: 0, slots: {} }]));
  const noteMethods = (): void => {
    for (const { name, value, methods } of classes) {
      for (const method of methods) {
        const calls = isPrivate(method) ? privateCalls.get(keyOf(method)) : undefined;
        if (calls) note(`${name}.${keyOf(method)}`, method.key.start, method.value, calls);
        else if (method.kind === 'constructor' && hasJudgedConstructor(name, sourceOf(context, value))) {
          note(name, method.key.start, method.value);
        }
      }
    }
  };
  if (privateCalls.size === 0) return { Program: noteMethods };
  return {
    MemberExpression(node) {
      const calls = privateCalls.get(keyOf(node));
      const parent = context.ancestors.at(-1)!;
      if (calls && parent.type === 'CallExpression' && parent.callee === node) addCall(calls, parent.arguments);
      else if (calls) privateCalls.delete(keyOf(node));
    },
    'Program:exit': noteMethods,
  };
}

/** `inProduction` leaves out the calls of tests, which like to repeat one value. */
function allCalls(
  context: ProjectContext,
  file: string,
  { symbol, calls }: Callable,
): (Calls & { inProduction: number }) | undefined {
  const { project } = context;
  if (calls) return project.isLive(file) ? { ...calls, inProduction: calls.count } : undefined;
  const usage = usagesIn(context).of({ file, symbol });
  if (usage.escapes || usage.hidden || usage.heirs.length > 0 || !isInternal(context, { file, symbol }))
    return undefined;
  const inProduction = sum(usage.calls.map((made) => (project.roleOf(made.file) === 'test' ? 0 : made.count)));
  return { ...mergeCalls(usage.calls), inProduction };
}

function isNeverSupplied({ slot, optional }: Option, { slots }: Calls, options: Option[]): boolean {
  if (!optional || slots[slot]) return false;
  const [position = '', property] = slot.split('.');
  if (property === undefined) return true;
  // When the whole object is never supplied, that is the finding.
  return slots[position] ? slots[position][1] === KNOWN_KEYS : !options.some((other) => other.slot === position);
}

function sameLiteral({ slot }: Option, calls: Calls): string | undefined {
  const [filled, literal] = calls.slots[slot] ?? [];
  return filled === calls.count && literal !== KNOWN_KEYS ? literal : undefined;
}

function judge(context: ProjectContext, file: string, callable: Callable): void {
  const calls = allCalls(context, file, callable);
  if (!calls || calls.count === 0 || calls.slots[SPREAD]) return;
  const { symbol, line, column, options } = callable;
  const unused = options.filter((option) => isNeverSupplied(option, calls, options));
  if (unused.length > 0) {
    const names = listOf(unused.map(({ name }) => name));
    const instead = unused.every(({ isSetting }) => isSetting)
      ? 'keep the default as a constant'
      : 'delete the code that only a supplied value reaches';
    const message = `No caller of ${symbol} supplies ${names} (${count(calls.count, 'call')}).`;
    context.report({ file, line, column, symbol, message, fix: `Remove ${names} from ${symbol}, and ${instead}.` });
  }
  for (const option of calls.inProduction >= SAME_LITERAL_CALLS ? options : []) {
    const literal = sameLiteral(option, calls);
    // Text that is shown belongs to the caller, however few there are.
    if (literal === undefined || literal.includes(' ')) continue;
    context.report({
      file,
      line,
      column,
      symbol,
      identity: `${symbol} ${option.name}`,
      message: `All ${calls.count} calls of ${symbol} pass ${maskSecrets(literal)} as ${option.name}.`,
      fix: `Remove ${option.name} from ${symbol} and from its calls, and use the value inside it.`,
    });
  }
}

export const unusedOption: Rule<Callable> = {
  id: 'design/unused-option',
  severity: 'off',
  summary: 'A parameter, option or prop that no call supplies, or that three or more calls all give one literal.',
  reason:
    'Flexibility that nobody uses is code that nobody has run. It covers functions, components, constructors and ' +
    'private methods, and counts calls in tests. Exempt: functions that are passed as a value, mocked, overloaded ' +
    'or inherited, calls that spread their arguments, error classes, and component kits such as `components/ui/`. ' +
    'It is off by default, because many such defaults only name a constant.',
  example: {
    invalid: "function greet(name, shout = false) {\n  return shout ? name.toUpperCase() : name;\n}\ngreet('Ada');",
    valid: "function greet(name) {\n  return name;\n}\ngreet('Ada');",
  },
  needs: [survey],
  visit,
  conclude(context) {
    for (const callable of allNotes(context))
      if (!isComponentKit(callable.file)) judge(context, callable.file, callable);
  },
};
