import { listOf } from '../../model/words.ts';
import { dottedName, type FunctionNode } from '../../workspace/facts/syntax.ts';
import { allNotes } from '../notes.ts';
import type { Rule } from '../rule.ts';
import { soleExpression, statementsOf } from '../syntax.ts';
import { survey } from './survey.ts';
import { declaredAt, forwardsParameters, freeFunctions, isKeptOnPurpose, type Declared } from './top-level.ts';
import { describe, guardsBoundary, isInternal, placeOf, usagesIn } from './usage.ts';
import type { Named, Usages } from './usage.ts';

interface Wrapper {
  place: Declared;
  callee: string;
  /** The callee's result is not returned. */
  drops: boolean;
}

function forwardedTo(fn: FunctionNode): string | undefined {
  const call = soleExpression(fn);
  if (call?.type !== 'CallExpression' || call.optional || call.typeArguments) return undefined;
  if (fn.generator || fn.returnType?.typeAnnotation.type === 'TSTypePredicate') return undefined;
  const callee = dottedName(call.callee);
  const callsParameter = fn.params.some((param) => dottedName(param) === callee?.split('.')[0]);
  return !callsParameter && forwardsParameters(fn, call.arguments) ? callee : undefined;
}

/** Whether calling the target in its place could mean something else. */
function adapts(usages: Usages, wrapper: Named, target: Named): boolean {
  const outer = usages.signatureOf(wrapper);
  const inner = usages.signatureOf(target);
  if (!outer || !inner) return true;
  if ((outer.async && !inner.async) || (inner.returns && !outer.returns) || (inner.generic && !outer.generic))
    return true;
  // As a value it fills a named place in an interface, or keeps a callback's extra arguments from the target.
  const { escapes, hidden } = usages.of(wrapper);
  return escapes || hidden || (inner.arity > outer.arity && !usages.of(target).exportedBy);
}

function instruction(usages: Usages, wrapper: Named, target: Named): string {
  const { symbol } = wrapper;
  const importers = [...usages.of(wrapper).importers].sort();
  const where = importers.length > 0 ? ` in ${listOf(importers)}` : '';
  const start =
    where && !usages.of(target).exportedBy
      ? `Export ${target.symbol}, use it`
      : `Use ${describe(target, wrapper.file)}`;
  return `${start} in place of ${symbol}${where}, then delete ${symbol}.`;
}

export const passThrough: Rule<Wrapper> = {
  id: 'design/pass-through',
  severity: 'warning',
  summary: 'A function that only forwards its parameters to another function of the repository.',
  reason:
    'It gives one behaviour two names, and a reader must open it to learn that it does nothing. Exempt: type guards, ' +
    'overloads, methods, calls on a receiver, wrappers of packages, wrappers that are passed as a value, mocked or narrow ' +
    'a generic type, deprecated aliases, and wrappers at the edge of a layer, domain or package.',
  example: {
    invalid:
      'function loadUser(id, role) {\n  return { id, role };\n}\nfunction fetchUser(id, role) {\n  return loadUser(id, role);\n}',
    valid:
      "function loadUser(id, role) {\n  return { id, role };\n}\nfunction loadAdmin(id) {\n  return loadUser(id, 'admin');\n}",
  },
  needs: [survey],
  visit: (context) => ({
    Program() {
      for (const item of freeFunctions(context)) {
        const callee = forwardedTo(item.value);
        if (!callee || callee === item.name || isKeptOnPurpose(context, item)) continue;
        const drops = statementsOf(item.value)[0]?.type === 'ExpressionStatement';
        context.note({ place: declaredAt(context, item), callee, drops });
      }
    },
  }),
  conclude(context) {
    const { project } = context;
    const usages = usagesIn(context);
    for (const { file, place, callee, drops } of allNotes(context)) {
      const wrapper = { file, symbol: place.symbol };
      const target = usages.resolve(file, callee);
      const usage = usages.of(wrapper);
      if (!target || !isInternal(context, wrapper) || adapts(usages, wrapper, target)) continue;
      if (guardsBoundary(project, file, usage, target.file)) continue;
      context.report({
        file,
        ...place,
        message: `${place.symbol} only forwards to ${describe(target, file)}.`,
        fix: instruction(usages, wrapper, target),
        related: [placeOf(project, target)],
        lines: place.endLine - place.line + 1,
        remedy: drops ? undefined : { kind: 'inline-function', target: callee },
      });
    }
  },
};
