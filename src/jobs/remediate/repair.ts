import type { Failure } from '../../model/remediation.ts';
import type { Base } from '../../refactors/verify/step.ts';
import type { Trial } from '../../refactors/verify/trial.ts';
import { plan, review } from './advisers.ts';
import type { Shown } from './criteria.ts';
import { caseFiles, whyCaseStillFails, whyNoFailingCase } from './gap-case.ts';
import { TESTER_SCOPE } from './task.ts';
import { verifierFor } from './verification.ts';
import { untilItPasses, type Workshop } from './workshop.ts';

/** The roles in their order. Returns the tree that passed them all, or throws a `HandOver`. */
export async function repair(shop: Workshop, trial: Trial, base: Base, shown: Shown): Promise<string> {
  const { agent, planner, tester, reviewer } = shop.settings.remediate;
  const { task } = shop.briefing;
  if (planner) shop.briefing.plan = await plan(shop, planner);

  let start = base.tree;
  let cases: string[] | undefined;
  if (task.needsCase) {
    const verify = (tree: string): Promise<Failure[]> => whyNoFailingCase(trial, base, tree);
    start = await untilItPasses(shop, {
      role: 'tester',
      command: tester ?? agent!,
      start,
      scope: TESTER_SCOPE,
      verify,
    });
    cases = await caseFiles(trial, base, start);
    shown.caseFails = true;
  }

  const verifyAll = await verifierFor(trial, base, task);
  return untilItPasses(shop, {
    role: 'implementer',
    command: agent!,
    start,
    scope: task.scope,
    cases,
    async verify(tree) {
      shown.last = undefined;
      const failures = cases ? await whyCaseStillFails(trial, base, tree, cases) : [];
      if (failures.length > 0) return failures;
      shown.last = await verifyAll(tree);
      return shown.last.failures;
    },
    review: reviewer ? (tree) => review(shop, reviewer, tree) : undefined,
  });
}
