import type { Settings } from '../config/schema.ts';
import { duplicateRules } from '../rules/duplicates.ts';
import type { Rule } from '../rules/rule.ts';
import type { Project } from '../workspace/project.ts';
import type { Tree } from '../workspace/tree.ts';
import type { Outcome } from './conclude.ts';
import { depcruiseDrafts, depcruiseRules } from './depcruise/drafts.ts';
import { cruiseRepository } from './depcruise/run.ts';
import { duplicateDrafts } from './duplicates/drafts.ts';
import { findCopies } from './duplicates/search.ts';
import type { RuleSet } from './rule-set.ts';

interface ToolReports {
  /** The repository's own dependency-cruiser rules, as far as they are broken. */
  rules: Rule[];
  conclude(project: Project): Outcome;
}

/** Runs jscpd and dependency-cruiser, unless their rules are off. They need no project, so they run beside the parser. */
export async function runTools(tree: Tree, settings: Settings, ruleSet: RuleSet, cache: boolean): Promise<ToolReports> {
  const isOn = (id: string): boolean => ruleSet.severityOf(id) !== 'off';
  const cruiserIds = ['depcruise/*', ...Object.keys(settings.rules).filter((id) => id.startsWith('depcruise/'))];
  const [copies, cruise] = await Promise.all([
    duplicateRules.some(({ id }) => isOn(id)) ? findCopies(tree, settings, cache) : { families: [], diagnostics: [] },
    cruiserIds.some(isOn) ? cruiseRepository(tree, settings, cache) : { violations: [], diagnostics: [] },
  ]);
  return {
    rules: depcruiseRules(cruise.violations),
    conclude: (project) => ({
      drafts: [...duplicateDrafts(copies.families, project), ...depcruiseDrafts(cruise.violations, project)],
      diagnostics: [...copies.diagnostics, ...cruise.diagnostics],
    }),
  };
}
