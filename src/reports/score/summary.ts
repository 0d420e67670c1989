import { compareText, groupBy } from '../../model/collections.ts';
import { debtOf, totalDebt } from '../../model/debt.ts';
import { isPublishable, type Finding } from '../../model/finding.ts';
import type { Priorities } from '../../model/priorities.ts';
import { gainFrom, pointsLostTo, type NamedScore, type ProjectScore } from '../../model/score.ts';
import type { ScoreChange } from '../../model/trend.ts';
import { count } from '../../model/words.ts';

/** All the findings of one rule. */
export interface RuleDebt {
  rule: string;
  findings: number;
  debt: number;
  /** The points that fixing them all gains at the least. */
  gain: number;
  /** The one with the most debt. */
  worst: Pick<Finding, 'file' | 'line' | 'fix'>;
}

/** What the Markdown and the page both say of a score. Either may be published, so it names no exposure finding. */
export interface ScoreSummary extends Priorities {
  score: Omit<ProjectScore, 'categories'>;
  change?: ScoreChange;
  categories: (NamedScore & { lost: number })[];
  /** The greatest gain first. */
  rules: RuleDebt[];
  /** What is kept out of the score, so that a reader can tell a clean repository from a quiet one. */
  unscored: { heading: string; names: string[] }[];
}

/** Stands for the `exposure` category. */
export const WITHHELD = 'withheld';

function debtByRule(findings: readonly Finding[], score: ProjectScore): RuleDebt[] {
  const rules = [...groupBy(findings, ({ rule }) => rule)].map(([rule, members]) => {
    const debt = totalDebt(members);
    const { file, line, fix } = members.reduce((worst, next) => (debtOf(next) > debtOf(worst) ? next : worst));
    return { rule, findings: members.length, debt, gain: gainFrom(debt, score), worst: { file, line, fix } };
  });
  return rules.filter(({ debt }) => debt > 0).sort((a, b) => b.debt - a.debt || compareText(a.rule, b.rule));
}

export interface SummaryInput {
  score: ProjectScore;
  /** Active and accepted. */
  findings: readonly Finding[];
  settings: { rules: Record<string, string>; ignore: string[] };
  priorities: Priorities;
  change: ScoreChange | undefined;
}

function unscoredBy({ rules, ignore }: SummaryInput['settings'], score: ProjectScore): ScoreSummary['unscored'] {
  return [
    { heading: 'Rules switched off', names: Object.keys(rules).filter((rule) => rules[rule] === 'off') },
    { heading: 'Ignored', names: ignore },
    { heading: 'Marked as generated', names: score.markedGenerated > 0 ? [count(score.markedGenerated, 'file')] : [] },
  ].filter(({ names }) => names.length > 0);
}

export function summariseScore({ score, findings, settings, priorities, change }: SummaryInput): ScoreSummary {
  const { categories, ...rest } = score;
  return {
    ...priorities,
    score: rest,
    change,
    categories: categories
      .filter(({ debt }) => debt > 0)
      .map((category) => ({
        ...category,
        name: category.name === 'exposure' ? WITHHELD : category.name,
        lost: pointsLostTo(category.debt, score),
      })),
    rules: debtByRule(findings.filter(isPublishable), score),
    unscored: unscoredBy(settings, score),
  };
}
