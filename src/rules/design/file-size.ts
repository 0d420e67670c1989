import type { Node } from 'oxc-parser';
import { sum } from '../../model/collections.ts';
import type { CodeContext, Span, Visitor } from '../../model/rule.ts';
import { listOf } from '../../model/words.ts';
import { commentsIn } from '../comments.ts';
import { allNotes } from '../notes.ts';
import { isComponentKit, isCopiedIn } from '../places.ts';
import type { Rule } from '../rule.ts';
import { PRODUCTION, sourceOf } from '../syntax.ts';

const DATA = /^(?:Import|Export|Variable|TS(?!Module)\w+)(?:Declaration)$|^Export(?:Named|Default|All)Declaration$/;

function filledLines(context: CodeContext, span: Span): number {
  return sourceOf(context, span).match(/\S.*/g)?.length ?? 0;
}

function codeLines(context: CodeContext, statement: Node): number {
  const { text } = context;
  const ownLines = commentsIn(context, statement).filter(
    ({ start }) => text.slice(text.lastIndexOf('\n', start) + 1, start).trim() === '',
  );
  return filledLines(context, statement) - sum(ownLines.map((comment) => filledLines(context, comment)));
}

function visit(context: CodeContext<{ lines: number }>): Visitor {
  if (isCopiedIn(context)) return {};
  const withLogic = new Set<Node>();
  const mark = (node: Node): void => void withLogic.add(context.ancestors[1] ?? node);
  return {
    FunctionDeclaration: mark,
    FunctionExpression: mark,
    ArrowFunctionExpression: mark,
    'Program:exit'({ body }) {
      const code = body.filter((statement) => withLogic.has(statement) || !DATA.test(statement.type));
      context.note({ lines: sum(code.map((statement) => codeLines(context, statement))) });
    },
  };
}

export const fileSize: Rule<{ lines: number }> = {
  id: 'design/file-size',
  severity: 'warning',
  summary: 'A file with more lines of code than `limits.fileLines` (600).',
  reason:
    'A long file has several jobs, and an agent reads only part of it before editing. Comments, blank lines, ' +
    'imports, types and top-level data are not counted. Tests, copied files and component kits are exempt.',
  roles: PRODUCTION,
  local: true,
  visit,
  conclude(context) {
    const limit = context.project.settings.limits.fileLines;
    for (const { file, lines } of allNotes(context)) {
      if (lines <= limit || isComponentKit(file)) continue;
      const longest = (context.project.modules.get(file)?.declarations ?? [])
        .map(({ name, line, endLine }) => ({ name, length: endLine - line + 1 }))
        .sort((a, b) => b.length - a.length)
        .slice(0, 3)
        .map(({ name, length }) => `${name} (${length})`);
      context.report({
        file,
        line: 1,
        identity: 'size',
        message: `The file has ${lines} lines of code; the limit is ${limit}.`,
        fix: `Split it into files of one job each.${longest.length > 0 ? ` Most lines are in ${listOf(longest)}.` : ''}`,
        scale: lines / limit,
      });
    }
  },
};
