import type { Failure } from '../../model/remediation.ts';
import type { TestCase } from '../../model/test-cases.ts';
import { listOf } from '../../model/words.ts';
import { changedFiles } from '../../refactors/commits.ts';
import { scanStep } from '../../refactors/verify/scan-step.ts';
import { beyond, failedCheck, type Base } from '../../refactors/verify/step.ts';
import type { Trial } from '../../refactors/verify/trial.ts';
import { readTestCases } from '../../scanners/weakened-tests.ts';
import type { CommandResult } from '../../workspace/commands.ts';
import { commitTree } from '../../workspace/tree.ts';
import { checkFor } from '../gaps/proof/prove-merged.ts';
import { whyNotStarted } from '../gaps/proof/start-failure.ts';
import { tailOf } from './agent.ts';
import { HandOver } from './workshop.ts';

/** The test files in which `tree` asserts something that the base does not. */
export async function caseFiles(trial: Trial, base: Base, tree: string): Promise<string[]> {
  const files = (await changedFiles(trial.checkout, base.tree, tree)).map(({ file }) => file);
  const assertionsAt = async (at: string): Promise<Pick<TestCase, 'file' | 'name'>[]> => {
    const { tests } = await readTestCases(await commitTree(trial.checkout, at), files);
    return tests
      .filter(({ skipped }) => !skipped)
      .flatMap((test) => test.assertions.flatMap(() => Array(test.rows).fill(test)));
  };
  const added = beyond(await assertionsAt(tree), await assertionsAt(base.tree), ({ file }) => file);
  return [...new Set(added.map(({ file }) => file))];
}

async function runCase(trial: Trial, base: Base, tree: string, files: string[]): Promise<CommandResult> {
  await trial.show(tree);
  const check = await checkFor(base.project, files);
  if (!check) throw new HandOver(`No test command covers ${listOf(files)}. Give --check.`);
  trial.progress('Running the case');
  return trial.run(check.command, check.dir);
}

/** The tester's tree must hold a new case that runs and fails, and no finding that the implementer could not fix. */
export async function whyNoFailingCase(trial: Trial, base: Base, tree: string): Promise<Failure[]> {
  const cause = 'no-failing-case';
  const cases = await caseFiles(trial, base, tree);
  if (cases.length === 0) return [{ cause, message: 'No test with an assertion was added.' }];
  const result = await runCase(trial, base, tree, cases);
  if (result.exitCode === 0)
    return [{ cause, message: 'The case passes without a fix, or the test command does not run it.' }];
  if (whyNotStarted(result)) {
    return [{ cause, message: 'The case could not start, which shows nothing.', detail: tailOf(result) }];
  }
  const files = await changedFiles(trial.checkout, base.tree, tree);
  const failed = failedCheck(await scanStep(trial, base)({ tree, files, fixes: [] }));
  return failed ? [{ cause: 'check-failed', message: `The case brings a finding. ${failed.note}` }] : [];
}

export async function whyCaseStillFails(trial: Trial, base: Base, tree: string, cases: string[]): Promise<Failure[]> {
  const result = await runCase(trial, base, tree, cases);
  return result.exitCode === 0
    ? []
    : [{ cause: 'check-failed', message: 'The case still fails.', detail: tailOf(result) }];
}
