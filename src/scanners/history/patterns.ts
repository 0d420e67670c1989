import { groupBy } from '../../model/collections.ts';
import { categoryOf, debtOf } from '../../model/debt.ts';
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

const keyOf = ({ file, line }: Place): string => `${file}:${line}`;

/** Clone findings that share a place are one family. */
function families(clones: readonly Finding[]): Finding[][] {
  const familyAt = new Map<string, Finding[]>();
  for (const clone of clones) {
    const touching = new Set(placesOf(clone).flatMap((place) => [familyAt.get(keyOf(place)) ?? []]));
    const [family = [], ...others] = [...touching].sort((a, b) => b.length - a.length);
    for (const member of [clone, ...others.flat()]) {
      family.push(member);
      for (const place of placesOf(member)) familyAt.set(keyOf(place), family);
    }
  }
  return [...new Set(familyAt.values())];
}

function toPattern(findings: Finding[], isClone: boolean): Pattern {
  const places = new Map(findings.flatMap(placesOf).map((place) => [keyOf(place), place]));
  return { rule: findings[0]!.rule, isClone, findings, placesIn: groupBy(places.values(), ({ file }) => file) };
}

export function patternsOf(findings: readonly Finding[]): Pattern[] {
  const copyable = findings.filter(
    (finding) => debtOf(finding) > 0 && !NEVER_COPIED.has(finding.rule) && !NEVER_COPIED.has(categoryOf(finding.rule)),
  );
  return [...groupBy(copyable, ({ rule }) => rule)].flatMap(([rule, members]) =>
    categoryOf(rule) === 'duplicates'
      ? families(members).map((family) => toPattern(family, true))
      : [toPattern(members, false)],
  );
}
