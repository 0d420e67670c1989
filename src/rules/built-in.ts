import { duplicateRules } from './duplicates.ts';
import type { Rule } from './rule.ts';

/** Every rule that ships with entropy, in the order of the rule reference. */
export const builtInRules: Rule[] = [...duplicateRules];
