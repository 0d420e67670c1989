import type { CallExpression, Node } from 'oxc-parser';
import { append } from '../../model/collections.ts';
import type { Draft } from '../../model/finding.ts';
import type { CodeContext, Span, Visitor } from '../../model/rule.ts';
import { dottedName } from '../../workspace/facts/syntax.ts';
import type { Edge, Project } from '../../workspace/project.ts';
import { proseIn } from '../comments.ts';
import { allNotes } from '../notes.ts';
import type { Rule } from '../rule.ts';
import { contains, sourceOf } from '../syntax.ts';
import { asserts, isConstant } from './assertions.ts';
import { nameTest, testCallOf, type TestCall } from './test-calls.ts';

/** A test with no assertion of its own, and the imported names that it calls. */
type Suspect = Pick<Draft, 'line' | 'column' | 'symbol' | 'message'> & { calls: string[] };

const TYPE_TEST = /@ts-expect-error|\bsatisfies\b|\btype \w+ = /;
const SMOKE_TEST =
  /\b(?:not|n't|never|without|no) (?:\w+ )?(?:throw|crash|error|fail|reject|hang|exception)|successfully|^accepts|\bresolves?\b|compiles|type.?check|\btypes?\b/i;
const ONLY_RUNS = /(?:not|n't|without) (?:throw|crash)|would throw|no errors? (?:is|are|should be )?thrown/i;
const FINDS_CALLS = /(?<![\w$.])[\w$]+(?=(?:\??\.[\w$]+)*\s*[(<`])/g;
const ASSERTION_LIBRARY =
  /assert|chai|expect|vitest|jest|testing-library|playwright|supertest|nock|sinon|^(?:should|ava|tap)$/;
const TEST_RUNNER = /^(?:vitest|@jest\/globals|(?:node|bun):test|@testing-library\/.*)$/;

/** What a file's walk has seen so far. */
interface Seen {
  /** Where each assertion starts, in order. */
  assertions: number[];
  constants: Span[];
  definitions: Map<string, Span[]>;
}

/** The names that a test calls, itself or through the file's own helpers. Nothing if one of those asserts. */
function callsThrough(context: CodeContext, body: Span, { assertions, definitions }: Seen): string[] | undefined {
  const names = new Set<string>();
  const spans = new Set([body]);
  for (const span of spans) {
    if (assertions.some((start) => start >= span.start && start < span.end)) return undefined;
    for (const [name] of sourceOf(context, span).matchAll(FINDS_CALLS)) {
      if (names.has(name)) continue;
      names.add(name);
      for (const definition of definitions.get(name) ?? []) if (!contains(definition, body)) spans.add(definition);
    }
  }
  return [...names];
}

/** It may fail through what the runner hands it, such as `done` or `t`, or it is there for the compiler. */
function checksOtherwise(context: CodeContext, { title, body, marks }: TestCall, hasConstant: boolean): boolean {
  if (['skip', 'todo', 'fixme', 'fails', 'failing'].some((mark) => marks.has(mark))) return true;
  const text = sourceOf(context, body.body ?? body);
  const handle = body.params[0] && !marks.has('each') ? dottedName(body.params[0]) : '';
  if (handle && (text.match(/[\w$]+/g) ?? ['']).includes(handle)) return true;
  if (TYPE_TEST.test(text) || (!hasConstant && /\.should\b/.test(text))) return true;
  return !hasConstant && (SMOKE_TEST.test(title ?? '') || ONLY_RUNS.test(proseIn(context, body)));
}

function isSkipped(node: Node): boolean {
  return node.type === 'CallExpression' && testCallOf(node)?.marks.has('skip') === true;
}

function visit(context: CodeContext<Suspect>): Visitor {
  const seen: Seen = { assertions: [], constants: [], definitions: new Map() };
  const tests: [CallExpression, TestCall][] = [];
  let hookAsserts = false;
  const assertsSince = ({ start }: Span): boolean => (seen.assertions.at(-1) ?? -1) >= start;
  const define = (name: Node | null, span: Span): void => {
    if (name?.type === 'Identifier') append(seen.definitions, name.name, span);
  };

  function judge(call: CallExpression, test: TestCall): void {
    const hasConstant = seen.constants.some((constant) => contains(call, constant));
    const calls = checksOtherwise(context, test, hasConstant) ? undefined : callsThrough(context, test.body, seen);
    if (!calls) return;
    const { symbol, subject } = nameTest(context, test);
    const message = `${subject} ${hasConstant ? 'only asserts a constant' : 'asserts nothing'}, so a wrong result passes.`;
    context.note({ ...context.position(call.start), symbol, message, calls });
  }

  if (/[.-]test-d\.|\.(?:bench|stories|setup)\./.test(context.file)) return {};
  return {
    FunctionDeclaration: (node) => define(node.id, node),
    ClassDeclaration: (node) => define(node.id, node),
    VariableDeclarator: (node) => node.init && define(node.id, node),
    AssignmentExpression: (node) => define(node.left, node),
    ThrowStatement: (node) => seen.assertions.push(node.start),
    CallExpression(node) {
      const lastConstant = seen.constants.at(-1);
      if ((lastConstant && node.start < lastConstant.end) || !asserts(node, context.ancestors.at(-1)!)) return;
      if (isConstant(node)) seen.constants.push(node);
      else seen.assertions.push(node.start);
    },
    'CallExpression:exit'(node) {
      if (assertsSince(node)) {
        hookAsserts ||= node.callee.type === 'Identifier' && node.callee.name === 'afterEach';
        return;
      }
      const test = testCallOf(node);
      if (test?.kind === 'test' && !context.ancestors.some(isSkipped)) tests.push([node, test]);
    },
    'Program:exit': () => hookAsserts || tests.forEach(([call, test]) => judge(call, test)),
  };
}

/** Whether what a test takes from this import may do its asserting. */
function mayAssert(project: Project, { specifier, to }: Edge): boolean {
  if (!to) return !TEST_RUNNER.test(specifier) && (ASSERTION_LIBRARY.test(specifier) || /test|helper/.test(specifier));
  if (project.roleOf(to) === 'test' || project.roleOf(to) === 'fixture') return true;
  return project.graph.edgesFrom(to).some((edge) => !edge.to && ASSERTION_LIBRARY.test(edge.specifier));
}

export const noAssertion: Rule<Suspect> = {
  id: 'tests/no-assertion',
  severity: 'warning',
  summary: 'A test that asserts nothing, or only a constant such as `expect(true).toBe(true)`.',
  reason:
    'It adds coverage and a green tick while any result passes. Exempt: tests that call a helper which asserts or ' +
    'comes from test code, use `done` or their context, or test types, and tests whose title says that they only ' +
    'check that nothing throws.',
  example: {
    invalid: "it('adds', () => {\n  add(1, 2);\n});",
    valid: "it('adds', () => {\n  expect(add(1, 2)).toBe(3);\n});",
  },
  roles: ['test'],
  local: true,
  visit,
  conclude(context) {
    const { project } = context;
    for (const { calls, ...draft } of allNotes(context)) {
      const isCalled = ({ names }: Edge): boolean =>
        names.some(({ local, name }) => (!local && name === '*') || calls.includes(local ?? name));
      if (project.graph.edgesFrom(draft.file).some((edge) => isCalled(edge) && mayAssert(project, edge))) continue;
      context.report({ ...draft, fix: 'Assert the result or the effect that its title promises, or delete the test.' });
    }
  },
};
