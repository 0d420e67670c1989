import { deadRules } from './dead/dead-rules.ts';
import { duplicateRules } from './duplicates.ts';
import { unlisted } from './imports/unlisted.ts';
import { unresolved } from './imports/unresolved.ts';
import { crossDomain } from './layers/cross-domain.ts';
import { cycle } from './layers/cycle.ts';
import { direction } from './layers/direction.ts';
import { layerPackage } from './layers/package.ts';
import type { Rule } from './rule.ts';

/** Every rule that ships with entropy, in the order of the rule reference. */
export const builtInRules: Rule[] = [
  direction,
  crossDomain,
  cycle,
  layerPackage,
  unresolved,
  unlisted,
  ...deadRules,
  ...duplicateRules,
];
