import type { Node } from 'oxc-parser';
import { memoize } from '../../model/collections.ts';
import type { CodePart, Size } from '../../model/facts.ts';
import { hashOf } from '../../model/hash.ts';
import type { ParsedFile, Visitor } from '../../model/rule.ts';

interface Kind {
  /** A number for the kind of syntax. Types have none, so that JavaScript and TypeScript measure alike. */
  code: number;
  isStatement: boolean;
  isWork: boolean;
}

/** A statement being walked, and the kinds of syntax met in it outside the statements nested in it. */
interface OpenStatement {
  depth: number;
  codes: number[];
  works: boolean;
  shapes: Set<number>;
}

const STATEMENT = /(Statement|Declaration|Definition)$/;

/** A statement with none of these only names or combines plain values, which is what padding does. */
const WORK = /^(Call|New|Member|TaggedTemplate)Expression$|^JSXElement$/;

const kindOf = memoize((type: string): Kind => ({
  code: type.startsWith('TS') ? 0 : Number.parseInt(hashOf(type).slice(0, 7), 16),
  isStatement: STATEMENT.test(type),
  isWork: WORK.test(type),
}));

/**
 * Fills in `size` during the walk. A statement's shape is the set of the kinds of syntax in it, so statements made
 * from one template share a shape whatever their names, values, operators, order or length.
 */
export function measureSize({ text, position, ancestors, role }: ParsedFile, size: Size): Visitor {
  size.lines = position(text.trimEnd().length).line;
  if (role !== 'source') return {};
  const parts: { node: Node; shapes: Set<number> }[] = [];
  const open: OpenStatement[] = [];

  function closeDownTo(depth: number): void {
    while (open.length > 0 && open.at(-1)!.depth >= depth) {
      const { codes, works, shapes } = open.pop()!;
      if (works) shapes.add(codes.reduce((shape, code) => shape ^ code, 0));
    }
  }

  function openStatement(node: Node, depth: number): void {
    let shapes = open.at(-1)?.shapes;
    // A class in a function stays part of that function.
    const isMember = ancestors.at(-1)?.type === 'ClassBody' && depth <= 4;
    if (!shapes || isMember) parts.push({ node, shapes: (shapes = new Set()) });
    open.push({ depth, codes: [], works: false, shapes });
  }

  const toPart = ({ node, shapes }: (typeof parts)[number]): CodePart => ({
    line: position(node.start).line,
    endLine: position(node.end).line,
    shapes: [...shapes],
  });

  return {
    '*'(node) {
      const { code, isStatement, isWork } = kindOf(node.type);
      closeDownTo(ancestors.length);
      if (isStatement) openStatement(node, ancestors.length);
      const statement = open.at(-1);
      if (!statement || statement.codes.includes(code)) return;
      statement.codes.push(code);
      statement.works ||= isWork;
    },
    'Program:exit'() {
      closeDownTo(0);
      size.parts = parts.map(toPart);
    },
  };
}
