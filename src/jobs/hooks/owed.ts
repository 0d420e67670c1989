import { DAY } from '../../model/time.ts';
import { listOf, shortCommit } from '../../model/words.ts';
import { printable } from '../../reports/printable.ts';
import { isFixOfSource, isGuard, saysFix } from '../../workspace/fix-commits.ts';
import { tryGit, uncommittedPaths, type Repository } from '../../workspace/git.ts';
import { readCommits, type LoggedCommit } from '../../workspace/history.ts';
import { isWithin } from '../../workspace/paths.ts';
import { isSource } from '../../workspace/roles.ts';

/** A fix made in this checkout, and what it still lacks. */
export interface OwedFix {
  fix: LoggedCommit;
  needs: ('case' | 'lesson')[];
}

const RECENT_COMMITS = 30;
const RECENT_DAYS = 7;
const MAX_OWED = 5;

/** By subject, so that a rebase does not make our own commits look like those we pulled. */
async function ownSubjects(root: string): Promise<Set<string>> {
  const entries = await tryGit(root, ['reflog', 'show', '-200', '--no-show-signature', '--format=%gs', 'HEAD', '--']);
  return new Set(entries?.split('\n').flatMap((entry) => /^(?:commit|revert)[^:]*: (.*)/.exec(entry)?.[1] ?? []));
}

/** Newest first. A test or a lesson written with a fix or since, committed or not, settles it. */
export async function findOwedFixes({ root }: Repository, lessonsFolder: string): Promise<OwedFix[]> {
  const own = await ownSubjects(root);
  if (![...own].some(saysFix)) return [];
  const [commits, uncommitted] = await Promise.all([
    readCommits(root, ['--first-parent', `-${RECENT_COMMITS}`, 'HEAD']),
    uncommittedPaths(root),
  ]);
  const needs = new Set<OwedFix['needs'][number]>(['case', 'lesson']);
  const settle = (files: string[]): void => {
    if (files.some(isGuard)) needs.delete('case');
    if (files.some((file) => isWithin(file, lessonsFolder))) needs.delete('lesson');
  };
  settle(uncommitted.map(({ file }) => file));
  const fixes: OwedFix[] = [];
  for (const fix of commits) {
    settle(fix.files);
    const isRecent = Date.parse(commits[0]!.at) - Date.parse(fix.at) < RECENT_DAYS * DAY;
    const isOwed = isRecent && own.has(fix.subject) && isFixOfSource(fix);
    if (isOwed && needs.size > 0) fixes.push({ fix, needs: [...needs] });
  }
  return fixes.slice(0, MAX_OWED);
}

export function owedText(fixes: readonly OwedFix[], lessonsFolder: string): string {
  const owed = fixes.map(({ fix, needs }) => {
    const lacks = needs.map((need) => `no ${need}`).join(' and ');
    const files = listOf(fix.files.filter(isSource), 3);
    return printable(`- ${shortCommit(fix.id)} "${fix.subject.slice(0, 120)}" (${files}) has ${lacks} yet.`);
  });
  const lacking = new Set(fixes.flatMap(({ needs }) => needs));
  return [
    'A fix is finished once it has a case and a lesson.',
    ...owed,
    lacking.has('case') &&
      'Case: add a test, or a house rule in layers.config.ts, that fails without the fix and passes with it.',
    lacking.has('lesson') &&
      `Lesson: add a "## Title" section to ${lessonsFolder}/DOMAIN.md, with the list items "Symptom:", "Cause:", "Case:" and "Paths:".`,
    'If the fix closes a gap, prove it: entropy gap close ID --fix COMMIT --case FILE --check COMMAND',
  ]
    .filter(Boolean)
    .join('\n');
}
