import type { LoggedCommit } from './history.ts';
import { nameOf } from './paths.ts';
import { isSource, isTestFile } from './roles.ts';

/** A test, or a rule that could stand in for one. */
export function isGuard(file: string): boolean {
  const rules = /^(layers\.config|\.?eslint(rc|\.config)|\.oxlintrc|biome|\.dependency-cruiser|\.semgrep)\b/i;
  return (
    isTestFile(file) ||
    rules.test(nameOf(file)) ||
    /(^|\/)(e?s?lint[\w-]*\/rules|eslint-(plugin|rules)[\w-]*)\//.test(file)
  );
}

const FIX = /^\W*(?:\[[^\]]*\]\s*)?(?:fix|bugfix|hotfix)(?:\(([^)]*)\))?!?\s*:\s*(.*)/i;
const REVERT = /^revert\b(?:\([^)]*\))?!?:?\s*"?(.*)/i;

/** Fixes to what surrounds the code, for which no test could have failed. */
const CHORE_SCOPE =
  /^(deps(-dev)?|ci|docs?|jsdoc|readme|lint|style|build|release|chore|tests?|examples?|typos?|logs?|logging)$/i;
const CHORE_WORDS =
  /\b(typos?|spelling|wording|grammar|e?s?lint(ing|er)?|prettier|jsdoc|unused|not used|un-?needed|unnecessary (import|code)s?|(bundle|code) size|(build|compile|compilation|tsc) (error|failure|issue|config)s?)\b|^(bump|upgrade|refactor|clean ?up|simplify|improve|tweak|polish|tune)\b/i;
const REVERTED_CHORE = /^(chore|docs?|ci|build|style|test|revert)\b/i;

const STYLESHEET = /\.(s?css|sass|less|styl)$/;
const COMPONENT = /\.([jt]sx|vue|svelte|astro)$/;
const APPEARANCE =
  /\b(ui|css|styl(e|es|ing)|layout|colou?rs?|icons?|logos?|fonts?|tooltips?|animations?|width|padding|margins?|spacing|z-?index|contrast)\b/i;

/** How a page looks is judged by eye. */
const isCosmetic = ({ subject, files }: LoggedCommit): boolean =>
  files.some((file) => STYLESHEET.test(file)) ||
  (APPEARANCE.test(subject.replace(/^[^:]*:/, '')) && files.some((file) => COMPONENT.test(file)));

/** Whether a commit corrects the source in a way that calls for a case. */
export function isFixOfSource(commit: LoggedCommit): boolean {
  return saysFix(commit.subject) && commit.files.some(isSource) && !isCosmetic(commit);
}

/** Whether a commit's subject says that the product was wrong. */
export function saysFix(subject: string): boolean {
  const reverted = REVERT.exec(subject)?.[1];
  if (reverted !== undefined) return !REVERTED_CHORE.test(reverted) && !/\(deps/.test(reverted);
  const [, scope = '', summary] = FIX.exec(subject) ?? [];
  return summary !== undefined && !CHORE_SCOPE.test(scope.trim()) && !CHORE_WORDS.test(summary);
}
