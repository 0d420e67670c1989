import type { Place } from '../../model/finding.ts';
import type { Spread } from '../../model/priorities.ts';
import type { NamedScore } from '../../model/score.ts';
import { dayOf } from '../../model/time.ts';
import { signed } from '../../model/trend.ts';
import { count, listOf, shortCommit } from '../../model/words.ts';
import { OUR_REPORT_MARK } from '../../workspace/roles.ts';
import { bulletList, escapeMarkdown, inlineCode, markdownTable, paragraphs } from '../markdown-text.ts';
import { WITHHELD, type RuleDebt, type ScoreSummary } from './summary.ts';
import { paceOf, points } from './words.ts';

const TITLE = `${OUR_REPORT_MARK}\n# Quality score`;
const LISTED = 5;
const TABLE_ROWS = 10;

const at = ({ file, line }: Place): string => inlineCode(`${file}:${line}`);

const scoreCells = ({ name, grade, value, debt }: NamedScore): string[] => [
  inlineCode(name),
  `${grade} ${value.toFixed(1)}`,
  String(debt),
];

function listSection(heading: string, items: string[]): string | false {
  return items.length > 0 && paragraphs(`## ${heading}`, bulletList(items.slice(0, LISTED)));
}

function headline({ score, change }: ScoreSummary): string {
  const accepted = score.acceptedDebt > 0 ? `, of which ${score.acceptedDebt} is accepted` : '';
  const standing = `**${score.grade}, ${score.value.toFixed(1)} of 100.** Debt is ${score.debt}${accepted}.`;
  if (!change) return standing;
  const since = `${inlineCode(shortCommit(change.since.commit))} (${dayOf(change.since.date)})`;
  const caveat = change.caveat ? `; ${change.caveat}` : '';
  return `${standing} Since ${since}: score ${signed(change.value)}, debt ${signed(change.debt)}${caveat}.`;
}

function fixItem({ rule, findings, gain, worst }: RuleDebt): string {
  const worth = `${inlineCode(rule)}: ${count(findings, 'finding')}, worth ${points(gain)} points.`;
  return `${worth} Start at ${at(worst)}: ${escapeMarkdown(worst.fix)}`;
}

function spreadItem(spread: Spread): string {
  const { rule, origin, copies } = spread;
  const first = `First at ${at(origin)} in ${inlineCode(shortCommit(origin.commit))} (${dayOf(origin.date)})`;
  return `${inlineCode(rule)}: ${paceOf(spread)}. ${first}, then ${listOf(copies.map(at), 3)}.`;
}

function categoryTable({ categories }: ScoreSummary): string | false {
  const rows = categories.map((category) => [...scoreCells(category), points(category.lost)]);
  return rows.length > 0 && markdownTable(['Category', 'Score', 'Debt', 'Points lost'], rows);
}

/** A single workspace would only repeat the headline. */
function scopeTable(heading: string, scores: NamedScore[], least = 1): string | false {
  if (scores.length < least) return false;
  const rest = scores.length - TABLE_ROWS;
  return paragraphs(
    markdownTable([heading, 'Score', 'Debt'], scores.slice(0, TABLE_ROWS).map(scoreCells)),
    rest > 0 && `${rest} more have less debt.`,
  );
}

function footnote({ score, categories, unscored }: ScoreSummary): string {
  const notes = [
    'Run `entropy scan --format json` for every finding and its fix.',
    categories.some(({ name }) => name === WITHHELD) && 'Withheld findings are shown only there.',
    ...unscored.map(({ heading, names }) => `${heading}: ${listOf(names.map(inlineCode))}.`),
    `Formula ${score.formula}.`,
  ];
  return notes.filter(Boolean).join(' ');
}

/** The short form, for QUALITY_SCORE.md and a job summary. It holds no clock time, so one commit gives one text. */
export function renderScoreMarkdown(summary: ScoreSummary): string {
  const { score, rules, spread, hotspots } = summary;
  const text = paragraphs(
    TITLE,
    headline(summary),
    listSection('Spreading patterns: do not copy these', spread.map(spreadItem)),
    listSection('Fixes that gain most', rules.map(fixItem)),
    listSection(
      'Hotspots',
      hotspots.map(
        ({ file, debt, commits }) => `${inlineCode(file)}: debt ${debt}, ${count(commits, 'recent commit')}`,
      ),
    ),
    score.debt > 0 && '## Where the debt is',
    categoryTable(summary),
    scopeTable('Domain', score.domains),
    scopeTable('Layer', score.layers),
    scopeTable('Workspace', score.workspaces, 2),
    scopeTable('Owner', score.owners),
    footnote(summary),
  );
  return `${text}\n`;
}

export function renderNoScoreMarkdown(causes: readonly string[]): string {
  return `${paragraphs(TITLE, 'There is no score, because the scan is incomplete:', bulletList(causes.map(escapeMarkdown)))}\n`;
}
