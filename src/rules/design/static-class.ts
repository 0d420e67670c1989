import type { Class, ClassElement } from 'oxc-parser';
import { listOf } from '../../model/words.ts';
import { allNotes } from '../notes.ts';
import type { Rule } from '../rule.ts';
import { keyOf, sourceOf, statementsOf } from '../syntax.ts';
import { survey } from './survey.ts';
import { declaredAt, isDecorated, topLevelClasses, type Declared } from './top-level.ts';
import { isInternal, usagesIn } from './usage.ts';

interface Holder {
  place: Declared;
  members: string[];
}

/** One that does nothing, or only refuses to make an instance. */
function isIdleConstructor(member: ClassElement): boolean {
  if (member.type !== 'MethodDefinition' || member.kind !== 'constructor') return false;
  return member.value.params.length === 0 && statementsOf(member.value).every(({ type }) => type === 'ThrowStatement');
}

function staticMembers(node: Class): string[] {
  if (node.superClass || node.implements?.length || node.declare || isDecorated(node)) return [];
  const members = node.body.body.filter((member) => !isIdleConstructor(member));
  const allStatic = members.every((member) => member.type === 'StaticBlock' || member.static);
  return allStatic ? members.flatMap((member) => keyOf(member) ?? []) : [];
}

/** Other modules could not assign to it as an export. */
function hasPublicState({ body, id }: Class, source: string): boolean {
  const fields = body.body.filter(
    (member) => member.type === 'PropertyDefinition' && member.accessibility !== 'private',
  );
  return fields
    .map(keyOf)
    .some(
      (name) => !name?.startsWith('#') && ['this', id?.name].some((owner) => source.includes(`${owner}.${name} = `)),
    );
}

export const staticClass: Rule<Holder> = {
  id: 'design/static-class',
  severity: 'warning',
  summary: 'A class with only static members.',
  reason:
    'A module is already a namespace. In a class, unused members escape dead-code checks and bundlers. Exempt: ' +
    'classes that extend or are extended, have a decorator or public state, or are instantiated, tested with `instanceof` or passed ' +
    'as a value.',
  example: {
    invalid: 'class Prices {\n  static withTax(net) {\n    return net * 1.2;\n  }\n}',
    valid: 'function withTax(net) {\n  return net * 1.2;\n}',
  },
  needs: [survey],
  visit: (context) => ({
    Program(program) {
      for (const item of topLevelClasses(program)) {
        const members = staticMembers(item.value);
        const source = sourceOf(context, item.value);
        if (members.length === 0 || /\bnew this\b/.test(source) || hasPublicState(item.value, source)) continue;
        context.note({ place: declaredAt(context, item), members: [...new Set(members)] });
      }
    },
  }),
  conclude(context) {
    for (const { file, place, members } of allNotes(context)) {
      const { symbol } = place;
      const { calls, heirs, escapes, importers, exportedBy } = usagesIn(context).of({ file, symbol });
      if (escapes || calls.length > 0 || heirs.length > 0 || !isInternal(context, { file, symbol })) continue;
      const users = importers.size > 0 ? ` Import them by name in ${listOf([...importers].sort())}.` : '';
      const kind = exportedBy ? 'exports' : 'declarations';
      context.report({
        file,
        ...place,
        message: `${symbol} has only static members and is never instantiated.`,
        fix: `Make ${listOf(members)} top-level ${kind} of this module and delete the class.${users}`,
      });
    }
  },
};
