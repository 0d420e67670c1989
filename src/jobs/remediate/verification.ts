import type { Proposal } from '../../model/change.ts';
import { isPublishable } from '../../model/finding.ts';
import type { Failure } from '../../model/remediation.ts';
import { blockersOf } from '../../model/scan-result.ts';
import { count, listOf } from '../../model/words.ts';
import { changedFiles } from '../../refactors/commits.ts';
import { commandsStep } from '../../refactors/verify/commands-step.ts';
import { findChecks } from '../../refactors/verify/find-checks.ts';
import { scanStep } from '../../refactors/verify/scan-step.ts';
import { beyond, failedCheck, type Base, type Step, type Verdict } from '../../refactors/verify/step.ts';
import { ABSENT, summarise } from '../../refactors/verify/steps.ts';
import { typesStep } from '../../refactors/verify/types-step.ts';
import type { Trial } from '../../refactors/verify/trial.ts';
import type { Project } from '../../workspace/project.ts';
import { tailOf } from './agent.ts';
import type { Task } from './task.ts';

const MAX_FINDINGS = 10;

/** The base's scan must be complete and its checks must pass, or no failure could be laid at the agent's door. */
export async function unsoundBase(trial: Trial, base: Base): Promise<Failure[]> {
  const cause = 'unsound-base';
  const [blocker] = blockersOf(base.result);
  if (blocker) return [{ cause, message: `The scan is incomplete. ${blocker.message}` }];
  await trial.show(base.tree);
  for (const { command, dir } of await findChecks(base.project)) {
    trial.progress(`Running ${command} on the base`);
    const result = await trial.run(command, dir);
    if (result.exitCode !== 0)
      return [
        {
          cause,
          message: `"${command}" fails before any change. Mend it, or list the checks that can run here under "verify".`,
          detail: tailOf(result),
        },
      ];
  }
  return [];
}

export type Verified = Pick<Proposal, 'checks' | 'verified' | 'score' | 'files'> & { failures: Failure[] };

/** The findings that stand in the way, with their fix instructions. A secret's place is not for a model either. */
async function findingsLeft(trial: Trial, base: Base, task: Task, tree: string): Promise<string> {
  const { findings, diagnostics } = (await trial.scan(tree)).result;
  const unreadable = diagnostics.flatMap(({ blocking, file }) => (blocking && file ? [file] : []));
  if (unreadable.length > 0) return `Repair ${listOf(unreadable)}.`;
  const expected = beyond(base.result.findings, task.fixes, ({ fingerprint }) => fingerprint);
  return beyond(findings, expected, ({ file, shape }) => `${file} ${shape}`)
    .filter(isPublishable)
    .slice(0, MAX_FINDINGS)
    .map(({ file, line, rule, message, fix }) => `${file}:${line} ${rule}: ${message} ${fix}`)
    .join('\n');
}

/**
 * Our own type check is stricter than a repository may be. That is harmless for refactors, which write no new code, but
 * would refuse sound new files. So here it only stands in for a missing one, on TypeScript that was there before.
 */
async function stepsForNewCode(trial: Trial, base: Base): Promise<Step[]> {
  const commands = await findChecks(base.project);
  const isOldTypeScript = ({ file }: { file: string }): boolean =>
    /\.[cm]?tsx?$/.test(file) && base.project.modules.get(file)?.role === 'source';
  const types = typesStep(trial, base);
  const standIn: Step = (candidate) => types({ ...candidate, files: candidate.files.filter(isOldTypeScript) });
  return [
    scanStep(trial, base),
    ...(commands.some(({ purpose }) => purpose === 'types') ? [] : [standIn]),
    commands.length > 0 ? commandsStep(trial, base, commands) : async () => ({ checks: [ABSENT] }),
  ];
}

/** Verifies trees with the steps of the built-in refactors, and keeps what an agent needs to know about a failure. */
export async function verifierFor(trial: Trial, base: Base, task: Task): Promise<(tree: string) => Promise<Verified>> {
  let output: string | undefined;
  const run: Trial['run'] = async (command, dir) => {
    const result = await trial.run(command, dir);
    if (result.exitCode !== 0) output ??= tailOf(result);
    return result;
  };
  await trial.show(base.tree);
  const steps = await stepsForNewCode({ ...trial, run }, base);
  return async (tree) => {
    output = undefined;
    const files = await changedFiles(trial.checkout, base.tree, tree);
    const verdicts: Verdict[] = [];
    for (const step of steps) {
      if (!verdicts.some(failedCheck)) verdicts.push(await step({ tree, files, fixes: task.fixes }));
    }
    const summary = summarise(base, verdicts);
    // The base passed, so here a check that fails on it too is no excuse.
    const failed = summary.checks.find(({ outcome }) => outcome === 'failed' || outcome === 'failing-on-base');
    const failures: Failure[] = [];
    if (failed) {
      const detail = output ?? (await findingsLeft(trial, base, task, tree));
      failures.push({ cause: 'check-failed', message: `Failed: ${failed.name}. ${failed.note ?? ''}`.trim(), detail });
    } else if (task.mustChange && !files.some(({ file }) => task.mustChange!.includes(file))) {
      failures.push({
        cause: 'no-change',
        message: `The findings are in ${listOf(task.mustChange)}, and none of that changed.`,
      });
    }
    return { ...summary, files, failures };
  };
}

/** All that the change removes: whole files, and from the others their lines and top-level declarations. */
export function deletionsOf(before: Project, after: Project, files: Verified['files']): string[] {
  const namesIn = (project: Project, file: string): string[] =>
    project.modules.get(file)?.declarations.map(({ name }) => name) ?? [];
  return files.flatMap(({ file, deleted, removed }) => {
    if (deleted) return [`${file}: the whole file`];
    const gone = beyond(namesIn(before, file), namesIn(after, file), String);
    const parts = [count(removed, 'line'), ...(gone.length > 0 ? [`with ${listOf(gone, Infinity)}`] : [])];
    return removed > 0 ? [`${file}: ${parts.join(', ')}`] : [];
  });
}
