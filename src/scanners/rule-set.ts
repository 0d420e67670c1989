import type { Settings } from '../config/schema.ts';
import { UserError } from '../model/errors.ts';
import type { Severity } from '../model/finding.ts';
import { builtInRules } from '../rules/built-in.ts';
import { houseRules } from '../rules/house-rules.ts';
import type { Rule } from '../rules/rule.ts';

export interface RuleSet {
  all: Rule[];
  /** The rules that are on. */
  rules: Rule[];
  severityOf(id: string): Severity | 'off';
  isKnown(id: string): boolean;
}

const familyOf = (id: string): string => `${id.split('/')[0]}/*`;

export function ruleSetOf(settings: Settings, borrowed: readonly Rule[] = []): RuleSet {
  const all = [...borrowed, ...builtInRules, ...houseRules(settings.custom)];
  const defaults = new Map(all.map(({ id, severity }) => [id, severity]));
  const chosen = new Map(Object.entries(settings.rules).map(([id, severity]) => [id.trim().toLowerCase(), severity]));
  const severityOf = (id: string): Severity | 'off' =>
    chosen.get(id.toLowerCase()) ?? chosen.get(familyOf(id)) ?? defaults.get(id) ?? 'warning';
  const known = new Set(all.flatMap(({ id }) => [id.toLowerCase(), familyOf(id)]));
  return {
    all,
    rules: all.filter(({ id }) => severityOf(id) !== 'off'),
    severityOf,
    isKnown: (id) => known.has(id.trim().toLowerCase()) || id.startsWith('depcruise/'),
  };
}

/** A misspelt id under `rules` would silently do nothing. */
export async function checkRuleIds(settings: Settings, ruleSet: RuleSet, file = 'layers.config.ts'): Promise<void> {
  const unknown = Object.keys(settings.rules).find((id) => !ruleSet.isKnown(id));
  if (unknown === undefined) return;
  const { didYouMean } = await import('../config/problems.ts');
  const hint =
    didYouMean(
      unknown,
      builtInRules.map(({ id }) => id),
    ) || ' "entropy explain" lists the rules.';
  throw new UserError(`${file}: rules: There is no rule "${unknown}".${hint}`);
}

/** Takes `dead/export`, and a family as `dead`, `dead/` or `dead/*`, in any letter case. */
export function plainRuleName(typed: string): string {
  return typed
    .trim()
    .toLowerCase()
    .replace(/\/\*?$/, '');
}
