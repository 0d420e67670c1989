import type { Node } from 'oxc-parser';
import type { CodeContext, Visitor } from '../../model/rule.ts';
import { dottedName, isFunction } from '../../workspace/facts/syntax.ts';
import { folderOf } from '../../workspace/paths.ts';
import type { Project } from '../../workspace/project.ts';
import { append } from '../../model/collections.ts';
import { listOf } from '../../model/words.ts';
import { allNotes } from '../notes.ts';
import type { Rule } from '../rule.ts';
import { keyOf, PRODUCTION } from '../syntax.ts';
import { survey } from './survey.ts';
import { declaredAt, isDecorated, topLevel, type Declared } from './top-level.ts';
import { describe, guardsBoundary, isInternal, placeOf, usagesIn, type Named, type Usage } from './usage.ts';

interface Abstraction {
  place: Declared;
  isClass: boolean;
  /** What an implementer must have. */
  methods: string[];
}

/** An object or a class that may implement something without saying so. */
interface Shape {
  keys: string[];
  /** The name of a class. */
  symbol?: string;
}

interface Note {
  abstractions: Abstraction[];
  shapes: Shape[];
  /** Types that a value is cast or checked to have. */
  claimed: string[];
}

const PORT = /(?:^|[/.-])(?:ports?|domain|application|contracts?|spi)[/.]/i;
const ADAPTER = /(?:^|[/.-])(?:adapters?|infra(?:structure)?|persistence|drivers?|implementations)[/.]/i;

function isMethod(member: Node): boolean {
  if (member.type === 'TSMethodSignature') return member.kind === 'method';
  return member.type === 'TSPropertySignature' && member.typeAnnotation?.typeAnnotation.type === 'TSFunctionType';
}

/** Nothing for a data shape, or for anything that is no abstraction. */
function requiredMethods(node: Node): string[] {
  if (node.type === 'ClassDeclaration' && node.abstract && !isDecorated(node)) {
    const members = node.body.body.filter((member) => keyOf(member) !== 'constructor');
    const abstract = members.filter(({ type }) => type.startsWith('TSAbstract'));
    return (abstract.length > 0 ? abstract : members).flatMap((member) => keyOf(member) ?? []);
  }
  if (node.type !== 'TSInterfaceDeclaration' || node.declare) return [];
  const methods = node.body.body.filter(isMethod);
  if (methods.length * 2 < node.body.body.length) return [];
  return methods.flatMap((member) => ('optional' in member && member.optional ? [] : (keyOf(member) ?? [])));
}

function mayBeFunction(member: Node): boolean {
  if (member.type !== 'Property') return false;
  return isFunction(member.value) || member.value.type === 'Identifier' || member.value.type === 'CallExpression';
}

function visit(context: CodeContext<Note>): Visitor {
  const shapes = new Map<string, Shape>();
  const claimed = new Set<string>();
  const addShape = (members: readonly Node[], symbol?: string): void => {
    const keys = members.flatMap((member) => keyOf(member) ?? []);
    shapes.set(`${symbol}:${keys}`, { keys, symbol });
  };
  const claim = (type: Node | undefined): void => {
    const name = type?.type === 'TSTypeReference' && dottedName(type.typeName);
    if (name && name !== 'const') claimed.add(name);
  };
  return {
    ObjectExpression({ properties }) {
      const parent = context.ancestors.at(-1)!;
      if (parent.type === 'VariableDeclarator') claim(parent.id.typeAnnotation?.typeAnnotation);
      if (parent.type === 'TSAsExpression' || parent.type === 'TSSatisfiesExpression') claim(parent.typeAnnotation);
      const isResult = parent.type === 'ReturnStatement' && properties.every(mayBeFunction);
      if (isResult || properties.some((member) => member.type === 'Property' && isFunction(member.value))) {
        addShape(properties.filter(mayBeFunction));
      }
    },
    ClassDeclaration: ({ body, id }) => addShape(body.body, id?.name),
    'Program:exit'(program) {
      const abstractions = (context.role === 'source' ? topLevel(program) : []).flatMap((item) => {
        const methods = requiredMethods(item.value);
        const isClass = item.value.type === 'ClassDeclaration';
        return methods.length > 0 ? [{ place: declaredAt(context, item), isClass, methods }] : [];
      });
      if (abstractions.length + shapes.size + claimed.size === 0) return;
      context.note({ abstractions, shapes: [...shapes.values()], claimed: [...claimed] });
    },
  };
}

function stemOf({ symbol }: Named): string {
  return symbol.replace(/^(?:I|Base|Abstract|Default)(?=[A-Z])|(?:Interface|Impl(?:ementation)?|Base|Contract)$/g, '');
}

function isPort(project: Project, base: Named, usage: Usage, heir: Named): boolean {
  if (guardsBoundary(project, base.file, usage, heir.file) || base.symbol.endsWith('Port')) return true;
  // A Store with a RedisStore in another folder names a role. An IStore with a Store only repeats it.
  if (folderOf(base.file) !== folderOf(heir.file) && stemOf(base) !== stemOf(heir)) return true;
  return (PORT.test(base.file) && !PORT.test(heir.file)) || (ADAPTER.test(heir.file) && !ADAPTER.test(base.file));
}

/** The one class that implements it, unless tests or a boundary give it a reason to exist. */
function loneHeir(project: Project, base: Named, usage: Usage): Named | undefined {
  const [heir, ...others] = usage.heirs;
  if (!heir || others.length > 0 || usage.escapes || project.roleOf(heir.file) !== 'source') return undefined;
  const declaration = project.modules.get(heir.file)?.declarations.find(({ name }) => name === heir.symbol);
  const doubled = [...usage.importers].some((file) => ['test', 'fixture'].includes(project.roleOf(file)));
  if (declaration?.kind !== 'class' || doubled || isPort(project, base, usage, heir)) return undefined;
  return heir;
}

function instruction({ place: { symbol }, isClass }: Abstraction, heir: Named, usage: Usage): string {
  const users = [...usage.importers].filter((file) => file !== heir.file).sort();
  const use = `${heir.symbol} wherever ${symbol} is named${users.length > 0 ? ` (${listOf(users)})` : ''}`;
  return `${isClass ? `Move its members into ${heir.symbol}, use` : 'Use'} ${use}, and delete ${symbol}.`;
}

export const loneImplementation: Rule<Note> = {
  id: 'design/lone-implementation',
  severity: 'warning',
  summary: 'An interface or abstract class that only one class implements.',
  reason:
    'Every change is made twice, for a second implementation that never came. Exempt: those that a test imports, ' +
    'that an object or another class fits without saying so, that are mostly data, and ports whose implementer is ' +
    'in another layer or package, or has a folder and a name of its own.',
  example: {
    invalid:
      'interface Mailer {\n  send(to: string): void;\n}\nclass SmtpMailer implements Mailer {\n  send(to: string) {}\n}',
    valid: 'class SmtpMailer {\n  send(to: string) {}\n}',
  },
  roles: [...PRODUCTION, 'test'],
  needs: [survey],
  visit,
  conclude(context) {
    const usages = usagesIn(context);
    const notes = allNotes(context);
    const claimed = new Set<Usage>();
    const shapesByKey = new Map<string, Shape[]>();
    for (const { file, shapes, claimed: names } of notes) {
      for (const type of names.flatMap((name) => usages.resolve(file, name) ?? [])) claimed.add(usages.of(type));
      for (const shape of shapes) for (const key of shape.keys) append(shapesByKey, key, shape);
    }
    const fitsAnother = ({ methods, place }: Abstraction, heir: Named): boolean =>
      (shapesByKey.get(methods[0]!) ?? []).some(
        ({ keys, symbol }) =>
          symbol !== heir.symbol && symbol !== place.symbol && methods.every((method) => keys.includes(method)),
      );
    for (const { file, abstractions } of notes) {
      for (const abstraction of abstractions) {
        const base = { file, symbol: abstraction.place.symbol };
        const usage = usages.of(base);
        const heir = loneHeir(context.project, base, usage);
        if (!heir || claimed.has(usage) || usages.of(heir).heirs.length > 0 || !isInternal(context, base)) continue;
        if (!abstraction.isClass && fitsAnother(abstraction, heir)) continue;
        context.report({
          file,
          ...abstraction.place,
          message: `${base.symbol} has one implementation, ${describe(heir, file)}.`,
          fix: instruction(abstraction, heir, usage),
          related: [placeOf(context.project, heir)],
        });
      }
    }
  },
};
