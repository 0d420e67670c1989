import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { didYouMean } from '../config/problems.ts';
import type { Settings } from '../config/schema.ts';
import { NOTHING_FIXED, type FixReport } from '../model/change.ts';
import { UserError } from '../model/errors.ts';
import type { Finding } from '../model/finding.ts';
import { findingsWithRemedy } from '../refactors/fixable.ts';
import { filesAt } from '../scanners/lint/lint.ts';
import { plainRuleName, ruleSetOf } from '../scanners/rule-set.ts';
import { analyse } from '../scanners/scan.ts';
import { openRepository } from '../workspace/git.ts';

export interface FixRequest {
  /** Absolute. None means the whole of the current repository. */
  paths: readonly string[];
  /** Rule ids or families, as typed. None means all. */
  rules: readonly string[];
  dryRun: boolean;
  progress?: (step: string) => void;
}

function ruleMatcher(typed: readonly string[], settings: Settings): (finding: Finding) => boolean {
  const ids = typed.map(plainRuleName);
  const covers = (id: string, rule: string): boolean => `${rule.toLowerCase()}/`.startsWith(`${id}/`);
  const known = ruleSetOf(settings).all.map(({ id }) => id);
  const unknown = ids.find((id) => !known.some((rule) => covers(id, rule)));
  if (unknown !== undefined) {
    throw new UserError(
      `There is no rule "${unknown}".${didYouMean(unknown, known) || ' "entropy explain" lists the rules.'}`,
    );
  }
  return ({ rule }) => ids.length === 0 || ids.some((id) => covers(id, rule));
}

function folderAt(given = '.'): string {
  if (!existsSync(given)) throw new UserError(`${given} does not exist. Check the path.`);
  return statSync(given).isDirectory() ? given : path.dirname(given);
}

/** Scans the working tree, and applies the refactors that pass verification. */
export async function runFix({ paths, rules, dryRun, progress }: FixRequest): Promise<FixReport> {
  const analysis = await analyse(await openRepository(folderAt(paths[0])), { progress });
  const { project, result } = analysis;
  const wanted = ruleMatcher(rules, project.settings);
  const only = paths.length > 0 ? new Set(filesAt(project.tree, paths)) : undefined;
  const { complete, diagnostics } = result;
  const report: FixReport = { version: 1, complete, dryRun, diagnostics, ...NOTHING_FIXED };
  if (!findingsWithRemedy(analysis).some(wanted)) return report;
  const { fixWorkingTree } = await import('../refactors/fix.ts');
  return { ...report, ...(await fixWorkingTree(analysis, { dryRun, wanted, only, progress })) };
}
