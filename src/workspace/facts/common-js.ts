import type { Node } from 'oxc-parser';
import type { CodeFacts } from '../../model/facts.ts';
import type { ParsedFile } from '../../model/rule.ts';
import { dottedName, keysOf } from './syntax.ts';

const EXPORTS_OBJECT = /\b(?:module\.)?exports\b(?:\.([\w$]+))?/g;
const THIS = /\bthis(?:\??\.([\w$]+)|\[)|=\s*this\b(?!\.)/g;

/** The names that one top-level statement exports, each with the node that spells it. */
function exportedBy(statement: Node): [string, Node][] | undefined {
  const assignment = statement.type === 'ExpressionStatement' ? statement.expression : undefined;
  if (assignment?.type !== 'AssignmentExpression' || assignment.operator !== '=') return undefined;
  const { left, right } = assignment;
  if (dottedName(left) === 'module.exports' && right.type === 'ObjectExpression')
    return keysOf(right)?.map((name, index) => [name, right.properties[index]!]);
  const name = /^(?:module\.)?exports\.([\w$]+)$/.exec(dottedName(left))?.[1];
  return name === undefined ? undefined : [[name, left]];
}

/** What a CommonJS file exports and never reads back. Nothing, if it uses its exports object in any other way. */
export function readCommonJsExports({ program, text, position }: ParsedFile): CodeFacts['commonJsExports'] {
  const statements = program.body.filter(exportedBy);
  const starts = new Set(statements.map(({ start }) => start));
  const reads = [...text.matchAll(EXPORTS_OBJECT)].filter(({ index }) => !starts.has(index));
  const readBack = new Set([...reads, ...text.matchAll(THIS)].map(([, name]) => name));
  if (readBack.has(undefined)) return undefined;
  return [...new Map(statements.flatMap((statement) => exportedBy(statement)!))]
    .filter(([name]) => !readBack.has(name) && name !== '__esModule' && name !== 'default')
    .map(([name, { start }]) => ({ name, ...position(start) }));
}
