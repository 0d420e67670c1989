import { groupBy } from '../../model/collections.ts';
import { categoryOf } from '../../model/debt.ts';
import type { Finding, Place } from '../../model/finding.ts';
import { placesOf } from '../score.ts';

/** All the findings of one rule, or all the copies of one clone. */
export interface Pattern {
  rule: string;
  isClone: boolean;
  findings: Finding[];
  placesIn: Map<string, Place[]>;
}

/** These come about through changes elsewhere, or through growth: nobody copied them. */
const NEVER_COPIED = new Set([
  'dead',
  'docs',
  'exposure',
  'imports',
  'layers/cycle',
  'design/complexity',
  'design/file-size',
]);

function toPattern(findings: Finding[], isClone: boolean): Pattern {
  const placesIn = groupBy(findings.flatMap(placesOf), ({ file }) => file);
  return { rule: findings[0]!.rule, isClone, findings, placesIn };
}

export function patternsOf(findings: readonly Finding[]): Pattern[] {
  const copyable = findings.filter(({ rule }) => !NEVER_COPIED.has(rule) && !NEVER_COPIED.has(categoryOf(rule)));
  return [...groupBy(copyable, ({ rule }) => rule)].flatMap(([rule, members]) =>
    categoryOf(rule) === 'duplicates'
      ? members.map((family) => toPattern([family], true))
      : [toPattern(members, false)],
  );
}
