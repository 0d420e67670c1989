import type { Priorities } from '../../model/priorities.ts';
import type { Analysis } from '../../scanners/scan.ts';
import { moveOwnBranch } from '../../workspace/own-branches.ts';
import { withGapDesk } from '../gaps/desk.ts';
import { LESSONS_BRANCH } from '../gaps/lessons.ts';
import { runGapStep, type GapNight } from '../gaps/nightly.ts';
import type { Night } from './night.ts';
import type { Refactoring } from './refactor-step.ts';

/** The night's work on harness gaps. With issues switched off, they live on the state branch. */
export async function tendGaps(
  night: Night,
  analysis: Analysis | undefined,
  { priorities, refactoring }: { priorities?: Priorities; refactoring?: Refactoring },
): Promise<GapNight> {
  const { repository, state, settings, base: commit, now, outlet } = night;
  night.progress('Tending harness gaps');
  const github = (await night.github?.details())?.hasIssues ? night.github : undefined;
  const changes = [...(refactoring?.proposals ?? []), ...(refactoring?.waiting.filter(({ failed }) => !failed) ?? [])];
  const underway = outlet.records.filter(({ outcome }) => outcome === 'open');
  const fixable = new Set([...changes, ...underway].flatMap(({ findings }) => findings.map((one) => one.fingerprint)));
  const result = await withGapDesk(repository, { github, state, settings, commit, now }, (desk) =>
    runGapStep(desk, { analysis, spread: priorities?.spread ?? [], fixable, pulls: outlet.records }),
  );
  if (!result.lessons) await moveOwnBranch(repository, LESSONS_BRANCH, undefined);
  return result;
}
