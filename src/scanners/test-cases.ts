import type { Argument, CallExpression, Node } from 'oxc-parser';
import { hashOf } from '../model/hash.ts';
import type { TestCase } from '../model/test-cases.ts';
import { maskSecrets } from '../rules/exposure/credentials.ts';
import { leftOf } from '../rules/tests/test-calls.ts';
import { parseCode } from '../workspace/facts/parse.ts';
import { locator } from '../workspace/facts/positions.ts';
import { isFunction, keyName, textOf } from '../workspace/facts/syntax.ts';
import { walk } from '../workspace/facts/walk.ts';

const TEST = /^[xf]?(it|test|specify)$/;
const SUITE = /^[xf]?(describe|suite|context)$/;
const SKIP = /^(x(it|test|specify|describe|context)|skip|skipIf|runIf|if|todo|todoIf|fixme|fail|fails|failing|ignore)$/;
const ONLY = /^(f(it|describe)|only)$/;
const NEUTRAL = /^(each|for|concurrent|sequential|serial|parallel|shuffle|slow|prop)$/;
const ASSERTS =
  /^(expect|assert|verify|check|should)([A-Z]\w*)?$|^(ok|throws|rejects|(deep|strict|deepStrict|not\w*)?[eE]qual)$/;
const ASSERTS_ON_CONTEXT =
  /^t\.(is|not|true|false|truthy|falsy|like|same|match|regex|snapshot|\w*[eE]qual|throws\w*|ok)$/;
const WEAK =
  /(\.(toBeDefined|toBeTruthy|pass|exist)|\.not\.(toBeUndefined|toBeNull|toThrow\w*))$|^expect\.(hasAssertions|assertions)$/;

/** A chain such as `it.skip.each(rows)('title', run)`: its names, and its calls from the left. */
interface Chain {
  names: string[];
  calls: CallExpression[];
}

function chainOf(node: Node): Chain {
  const chain: Chain = { names: [], calls: [] };
  for (let link: Node | undefined = node; link; link = leftOf(link)) {
    if (link.type === 'CallExpression') chain.calls.push(link);
    else if (link.type === 'MemberExpression') chain.names.push(keyName(link.property, link.computed) ?? '');
    else if (link.type === 'Identifier') chain.names.push(link.name);
    else if (link.type === 'ThisExpression') chain.names.push('this');
  }
  return { names: chain.names.reverse(), calls: chain.calls.reverse() };
}

/** The names in the chain, and the options given beside the title, as in `{ skip: true }`. */
function marksOf({ names, calls }: Chain): string[] {
  const options = calls
    .at(-1)!
    .arguments.flatMap((given) => (given.type === 'ObjectExpression' ? given.properties : []));
  const set = options.flatMap((option) =>
    option.type === 'Property' && !(option.value.type === 'Literal' && !option.value.value)
      ? [keyName(option.key, option.computed) ?? '']
      : [],
  );
  return [...names, ...set];
}

function declares({ names, calls }: Chain): 'test' | 'suite' | undefined {
  const words = names[0] === 'Deno' || names[0] === 't' ? names.slice(1) : names;
  const known = words.every((word) => [TEST, SUITE, SKIP, ONLY, NEUTRAL].some((kind) => kind.test(word)));
  if (!known || calls.length === 0 || !(TEST.test(words[0] ?? '') || SUITE.test(words[0] ?? ''))) return undefined;
  const [title, ...rest] = calls.at(-1)!.arguments;
  // `test.skip(condition, 'reason')` declares nothing: it skips the test that it stands in.
  const hasBody = rest.some((given) => textOf(given) === undefined);
  if (!hasBody && textOf(title) === undefined) return undefined;
  return words.some((word) => SUITE.test(word)) ? 'suite' : 'test';
}

function isAssertion({ names }: Chain): boolean {
  return ASSERTS.test(names[0] ?? '') || names.includes('should') || ASSERTS_ON_CONTEXT.test(names.join('.'));
}

function checksLittle({ names, calls }: Chain): boolean {
  const constant = calls[0]?.arguments.every(({ type }) => type === 'Literal') === true;
  const noMatcher = names.join() === 'expect';
  return (constant && /^(expect|assert)$/.test(names[0]!)) || noMatcher || WEAK.test(names.join('.'));
}

function rowsOf({ calls }: Chain): number {
  const table = calls.length > 1 ? calls[0]!.arguments[0] : undefined;
  const rows = table?.type === 'TSAsExpression' ? table.expression : table;
  return rows?.type === 'ArrayExpression' ? rows.elements.length : 1;
}

/** Whether `node` may not run, or its failure may be caught, because of `parent`. */
function isSheltered(node: Node, parent: Node): boolean {
  if (parent.type === 'TryStatement') return parent.block === node && parent.handler !== null;
  if (parent.type === 'LogicalExpression') return parent.right === node;
  return parent.type === 'IfStatement' && parent.test !== node;
}

/** The file, a suite or a test, while the walk is inside it. */
interface Scope {
  test: TestCase;
  isTest: boolean;
  parent?: Scope;
  /** How many ancestors its call has. */
  depth: number;
  only: boolean;
  /** A `return` has been passed, so what follows may not run. */
  returned: boolean;
}

const lineage = (scope: Scope | undefined): Scope[] => (scope ? [scope, ...lineage(scope.parent)] : []);

/** What is asserted outside any test, as in a shared helper or a plain script, counts as one test with no name. */
function toTestCases(scopes: readonly Scope[]): TestCase[] {
  const focused = scopes.some(({ only }) => only);
  const tests = scopes
    .filter(({ isTest }) => isTest)
    .map((scope) => {
      const line = lineage(scope);
      const skipped = line.some(({ test }) => test.skipped) || (focused && !line.some(({ only }) => only));
      return { ...scope.test, skipped, rows: line.reduce((rows, { test }) => rows * test.rows, 1) };
    });
  const assertions = scopes.flatMap(({ isTest, test }) => (isTest ? [] : test.assertions));
  return assertions.length > 0 ? [{ ...scopes[0]!.test, assertions }, ...tests] : tests;
}

/** The tests that a file declares, for Vitest, Jest, Mocha, AVA, Playwright, Deno and `node:test`. */
export function findTestCases(file: string, text: string): TestCase[] {
  const locate = locator(text);
  const ancestors: Node[] = [];
  const code = (node: Node | Argument): string => text.slice(node.start, node.end);
  const whole: TestCase = { file, name: '', line: 1, skipped: false, rows: 1, assertions: [] };
  const scopes: Scope[] = [{ test: whole, isTest: false, depth: -1, only: false, returned: false }];
  let scope = scopes[0]!;

  const mayNotRun = (node: Node): boolean => {
    const path = [...ancestors.slice(scope.depth + 1), node];
    return scope.returned || path.some((inner, index) => index > 0 && isSheltered(inner, path[index - 1]!));
  };

  const open = (node: Node, chain: Chain, isTest: boolean): void => {
    const title = chain.calls.at(-1)!.arguments[0]!;
    const name = [scope.test.name, maskSecrets(textOf(title) ?? code(title), text)].filter(Boolean).join(' > ');
    const marks = marksOf(chain);
    const skipped = marks.some((mark) => SKIP.test(mark)) || mayNotRun(node);
    const test = { file, name, line: locate(node.start).line, skipped, rows: rowsOf(chain), assertions: [] };
    const only = marks.some((mark) => ONLY.test(mark));
    scope = { test, isTest, parent: scope, depth: ancestors.length, only, returned: false };
    scopes.push(scope);
  };

  const readChain = (node: Node): void => {
    if (leftOf(ancestors.at(-1)!) === node) return;
    const chain = chainOf(node);
    // Chai can assert with no call, as in `user.should.be.ok`.
    if (chain.calls.length === 0 && !chain.names.slice(1, -1).includes('should')) return;
    const kind = declares(chain);
    if (kind) return open(node, chain, kind === 'test');
    if (
      /^((t|this|test|ctx|context|testInfo)\.(skip|todo|fixme)|skip|pending|test\.fail)$/.test(chain.names.join('.'))
    ) {
      scope.test.skipped = true;
    } else if (isAssertion(chain)) {
      const hash = hashOf(code(node).replace(/[\s'"`,;()]/g, ''));
      scope.test.assertions.push({ hash, weak: checksLittle(chain) || mayNotRun(node) });
    }
  };

  const visitor = {
    CallExpression: readChain,
    MemberExpression: readChain,
    'CallExpression:exit'(): void {
      if (scope.depth === ancestors.length) scope = scope.parent!;
    },
    'ReturnStatement:exit'(): void {
      if (scope.parent && ancestors.slice(scope.depth).filter(isFunction).length === 1) scope.returned = true;
    },
  };
  walk(parseCode(file, text).program, [visitor], ancestors);
  return toTestCases(scopes);
}
