import { existsSync } from 'node:fs';
import path from 'node:path';
import { didYouMean } from '../config/problems.ts';
import { settingsSchema } from '../config/schema.ts';
import { UserError } from '../model/errors.ts';
import type { Finding } from '../model/finding.ts';
import { everyFinding } from '../model/scan-result.ts';
import type { RuleCard } from '../reports/explanation.ts';
import { plainRuleName, ruleSetOf } from '../scanners/rule-set.ts';
import { scanTree, type ScanOptions } from '../scanners/scan.ts';
import { openRepository } from '../workspace/git.ts';
import { toRepositoryPath } from '../workspace/paths.ts';
import { loadSettings } from '../workspace/settings.ts';
import { workingTree, type Tree } from '../workspace/tree.ts';

export type Explanation =
  | { rules: RuleCard[] }
  | { rules: RuleCard[]; findings: Finding[]; all: Finding[]; tree: Tree };

/** The built-in rules can be looked up anywhere, so being outside a repository is no fault yet. */
async function findTree(cwd: string): Promise<Tree | undefined> {
  const repository = await openRepository(cwd).catch(() => undefined);
  return repository && workingTree(repository);
}

async function ruleCards(tree: Tree | undefined): Promise<RuleCard[]> {
  const { all, severityOf } = ruleSetOf(tree ? await loadSettings(tree) : settingsSchema.parse({}));
  return all.map(({ id, summary, reason, example }) => ({ id, severity: severityOf(id), summary, reason, example }));
}

/** A whole id, its last part, or a family with or without `/*`. */
function rulesNamed(rules: readonly RuleCard[], subject: string): RuleCard[] {
  const name = plainRuleName(subject);
  return rules.filter(({ id }) => [id, ...id.split('/')].some((part) => part.toLowerCase() === name));
}

/** Picks findings by `FILE`, `FILE:LINE`, the start of a fingerprint, or a rule that only a scan knows of. */
function findingPicker(subject: string, tree: Tree, cwd: string): ((all: Finding[]) => Finding[]) | undefined {
  const [, typed = '', digits] = /^([^]*?)(?::(\d+)(?::\d+)?)?$/.exec(subject)!;
  const absolute = path.resolve(existsSync(path.resolve(cwd, typed)) ? cwd : tree.root, typed);
  const file = toRepositoryPath(tree.root, absolute);
  if (tree.files.has(file)) {
    const covers = (place: Pick<Finding, 'file' | 'line' | 'endLine'>): boolean =>
      place.file === file &&
      (!digits || (place.line <= Number(digits) && Number(digits) <= (place.endLine ?? place.line)));
    return (all) =>
      all.filter(
        (finding) => covers(finding) || (finding.rule.startsWith('duplicates/') && finding.related?.some(covers)),
      );
  }
  if (/^[\da-f]{6,}$/i.test(subject))
    return (all) => all.filter(({ fingerprint }) => fingerprint.startsWith(subject.toLowerCase()));
  return subject.startsWith('depcruise/') ? (all) => all.filter(({ rule }) => rule === subject) : undefined;
}

export async function explain(subject: string | undefined, cwd: string, options: ScanOptions): Promise<Explanation> {
  const tree = await findTree(cwd);
  const rules = await ruleCards(tree);
  const named = subject === undefined ? rules : rulesNamed(rules, subject);
  if (subject === undefined || named.length > 0) return { rules: named };

  const pick = tree && findingPicker(subject, tree, cwd);
  if (!tree || !pick) {
    const hint =
      didYouMean(
        subject,
        rules.map(({ id }) => id),
      ) || ' "entropy explain" lists the rules.';
    throw new UserError(`"${subject}" is not a rule, nor a file or a fingerprint of this repository.${hint}`);
  }
  const result = await scanTree(tree, options);
  const all = everyFinding(result);
  const findings = pick(all);
  if (findings.length > 0) return { rules, findings, all, tree };
  const doubt = result.complete ? 'lists the findings' : 'is incomplete, and says why';
  throw new UserError(`There is no finding for ${subject}. "entropy scan" ${doubt}.`);
}
