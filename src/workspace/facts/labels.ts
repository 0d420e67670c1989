import type { Node } from 'oxc-parser';
import { hasEffects, type PurityScope } from './effects.ts';
import { dottedName } from './syntax.ts';

/** `Button.displayName` and the like describe a component. They belong to its declaration, and do not use it. */
export const LABEL = /^([\w$]+)\.(?:displayName|propTypes|defaultProps)$/;

/** The name that a top-level statement only labels. */
export function labelledBy(statement: Node, scope: PurityScope): string | undefined {
  const assignment = statement.type === 'ExpressionStatement' ? statement.expression : undefined;
  if (assignment?.type !== 'AssignmentExpression' || hasEffects(assignment.right, scope)) return undefined;
  return LABEL.exec(dottedName(assignment.left))?.[1];
}
