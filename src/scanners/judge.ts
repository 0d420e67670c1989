import type { Settings } from '../config/schema.ts';
import type { Severity } from '../model/finding.ts';
import { toFindings } from '../model/fingerprint.ts';
import type { LintResult } from '../model/scan-result.ts';
import { globMatcher } from '../workspace/globs.ts';
import type { Outcome } from './conclude.ts';
import type { FileFacts } from './parsing/file-facts.ts';
import type { RuleSet } from './rule-set.ts';
import { applySuppressions } from './suppress.ts';

interface Terms {
  settings: Settings;
  ruleSet: RuleSet;
  facts: ReadonlyMap<string, FileFacts>;
  allRulesRan: boolean;
}

/** The one place where severities, `ignore` and inline suppressions turn drafts into findings. */
export function judge(outcomes: readonly Outcome[], { settings, ruleSet, facts, allRulesRan }: Terms): LintResult {
  const isIgnored = globMatcher(settings.ignore);
  const drafts = outcomes
    .flatMap((outcome) => outcome.drafts)
    .filter(({ rule, file }) => ruleSet.severityOf(rule) !== 'off' && !isIgnored(file));
  const diagnostics = outcomes.flatMap((outcome) => outcome.diagnostics);
  const complete = !diagnostics.some(({ blocking }) => blocking);
  const all = toFindings(drafts, (rule) => ruleSet.severityOf(rule) as Severity);
  const {
    findings,
    accepted,
    diagnostics: complaints,
  } = applySuppressions(all, facts, ruleSet, allRulesRan && complete);
  const shown = [...diagnostics, ...complaints].filter(({ file, blocking }) => blocking || !file || !isIgnored(file));
  return { version: 1, complete, findings, accepted, diagnostics: shown };
}
