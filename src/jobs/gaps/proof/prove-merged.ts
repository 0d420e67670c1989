import type { Gap } from '../../../model/gaps/gap.ts';
import { recordsOf, type GapRecord } from '../../../model/gaps/ticket.ts';
import type { MergedChange } from '../../../model/gaps/tracker.ts';
import { shellWord, shortCommit } from '../../../model/words.ts';
import { findChecks } from '../../../refactors/verify/find-checks.ts';
import { escapeMarkdown } from '../../../reports/markdown-text.ts';
import { gitRecords, isAncestor } from '../../../workspace/git.ts';
import { readCommits } from '../../../workspace/history.ts';
import { isWithin } from '../../../workspace/paths.ts';
import type { Project } from '../../../workspace/project.ts';
import { isTestFile, roleByPath } from '../../../workspace/roles.ts';
import { findSettingsFile } from '../../../workspace/settings.ts';
import { believedTime, planClosing } from './close.ts';
import { applyUpdates, readGaps, type GapAction, type GapDesk, type PlannedUpdate } from '../desk.ts';
import { findMergedFixes } from './merged-fixes.ts';
import { proveCase, type Case, type Fix, type Verdict } from './proof.ts';
import { planReopening, wasReopenedFor } from '../reopening.ts';

/** Each try may run the tests three times. */
const MAX_FIXES_TRIED = 3;

/** The command that runs a case's files. It comes from the repository's settings, never from the text of an issue. */
export async function checkFor(project: Project, files: readonly string[]): Promise<Case['check']> {
  const { check } = project.settings.gaps;
  if (check) {
    const words = files.map((file) => shellWord(file.replace(/^-/, './-'))).join(' ');
    return { command: check.replace(/(["']?)\{files?\}\1/g, () => words), dir: '' };
  }
  const checks = (await findChecks(project)).filter(({ dir }) => files.some((file) => isWithin(file, dir)));
  return checks.find(({ purpose }) => purpose === 'tests') ?? checks.findLast(({ purpose }) => purpose === 'other');
}

/** A pull request merged by rebasing is as many commits as it had; merged any other way, it is one. */
async function extentOf({ repository }: GapDesk, { commit, subjects }: MergedChange): Promise<Fix> {
  const own = (await subjects?.()) ?? [];
  if (own.length < 2) return { commit };
  const landed = await readCommits(repository.root, ['--first-parent', `-${own.length}`, commit], { files: false });
  const rebased = landed.length === own.length && landed.every(({ subject }, index) => subject === own.at(-1 - index));
  return { commit, base: rebased ? landed.at(-1)!.parents[0] : undefined };
}

/** The fixes already known, newest first: the change that brings the case may come long after them. */
function earlierFixes({ ticket, source }: Gap): Fix[] {
  const filedFor = source?.kind === 'commits' ? source.commits.map((commit) => ({ commit })) : [];
  const recorded = recordsOf(ticket, 'fixed').flatMap(({ commit, base }) => (commit ? [{ commit, base }] : []));
  return [...filedFor, ...recorded].toReversed();
}

async function casesIn(desk: GapDesk, project: Project, changed: string[]): Promise<Case[] | string> {
  const present = changed.filter((file) => desk.tree.files.has(file) && isTestFile(file));
  const tests = present.filter((file) => roleByPath(file) === 'test');
  const named = tests.filter((file) => /[._-](test|spec)\.\w+$/.test(file));
  const files = [named, tests, present].find((some) => some.length > 0) ?? [];
  const check = files.length > 0 ? await checkFor(project, files) : undefined;
  const rules = changed.filter((file) => file === findSettingsFile(desk.tree));
  const cases = [...(check ? [{ files, check }] : []), ...(rules.length > 0 ? [{ files: rules }] : [])];
  if (cases.length > 0) return cases;
  return files.length > 0
    ? 'There is no test command to run its case with. Set gaps.check.'
    : 'It adds no test or house rule.';
}

async function judge(desk: GapDesk, cases: Case[], fixes: Fix[]): Promise<Verdict> {
  const refusals: Verdict[] = [];
  for (const fix of fixes.slice(0, MAX_FIXES_TRIED)) {
    for (const guard of cases) {
      const verdict = await proveCase(desk, fix, guard);
      if ('proof' in verdict) return verdict;
      refusals.push(verdict);
    }
  }
  return refusals[0] ?? { refusal: 'It holds no fix. Name the fix with "entropy gap close".' };
}

function planRefusal(gap: Gap, reason: string, records: GapRecord[]): PlannedUpdate {
  if (gap.state === 'closed' && !wasReopenedFor(gap, 'no-case')) {
    const reopening = planReopening(gap, 'no-case', reason);
    reopening.note!.records.push(...records);
    return reopening;
  }
  return { ticket: gap.ticket, did: [reason], note: { text: escapeMarkdown(reason), records } };
}

async function planProof(desk: GapDesk, project: Project, gap: Gap, change: MergedChange): Promise<PlannedUpdate> {
  const fix = await extentOf(desk, change);
  const range = [fix.base ?? `${fix.commit}^`, fix.commit];
  const changed = await gitRecords(desk.repository.root, ['diff-tree', '-r', '-z', '--name-only', ...range]);
  const fixesCode = changed.some(
    (file) => !isTestFile(file) && roleByPath(file) !== 'doc' && file !== findSettingsFile(desk.tree),
  );
  const cases = await casesIn(desk, project, changed);
  const fixes = [...(fixesCode ? [fix] : []), ...earlierFixes(gap)];
  const verdict = typeof cases === 'string' ? { refusal: cases } : await judge(desk, cases, fixes);
  const at = believedTime(gap, change.at, desk.now);
  const tried: GapRecord = { type: 'tried', commit: change.commit };
  if ('refusal' in verdict) {
    const reason = `${shortCommit(change.commit)} does not close this gap, for want of a proven case. ${verdict.refusal}`;
    return planRefusal(gap, reason, fixesCode ? [tried, { type: 'fixed', at, ...fix }] : [tried]);
  }
  const closing = planClosing(gap, verdict.proof, { fix: at, case: at });
  closing.note!.records.push(tried);
  return closing;
}

/** Proves the case of each merged change that says it closes a gap. */
export async function proveMerged(desk: GapDesk, project: Project): Promise<GapAction[]> {
  const actions: GapAction[] = [];
  for (const [gap, change] of await findMergedFixes(desk, await readGaps(desk))) {
    // One merged since this run began, or at the edge of a shallow clone, waits for a run that has it.
    if (!(await isAncestor(desk.repository, `${change.commit}^`, desk.head))) continue;
    if (!(await isAncestor(desk.repository, change.commit, desk.head))) continue;
    actions.push(...(await applyUpdates(desk, [await planProof(desk, project, gap, change)])));
  }
  return actions;
}
