import type { Check, Proposal } from '../../model/change.ts';
import type { Analysis } from '../../scanners/scan.ts';
import { commandsStep } from './commands-step.ts';
import { findChecks } from './find-checks.ts';
import { scanStep } from './scan-step.ts';
import type { Base, Step, Verdict } from './step.ts';
import type { Trial } from './trial.ts';
import { typesStep } from './types-step.ts';

/** The stages of verification for three purposes, cheapest first. */
export interface Steps {
  /** For one branch: our checks and the repository's type check. */
  alone: Step[];
  /** For a night's branches at once: the tests. */
  together: Step;
  full: Step[];
}

export const ABSENT: Check = {
  name: "The repository's own checks",
  outcome: 'unavailable',
  note: 'No type check or test script was found, and "verify" names none.',
};

function once(step: Step): Step {
  const verdicts = new Map<string, Verdict>();
  return async (candidate) => {
    const key = [candidate.tree, ...candidate.fixes.map(({ fingerprint }) => fingerprint)].join();
    if (!verdicts.has(key)) verdicts.set(key, await step(candidate));
    return verdicts.get(key)!;
  };
}

export async function stepsFor(trial: Trial, base: Base): Promise<Steps> {
  const ours = [typesStep(trial, base), scanStep(trial, base)].map(once);
  const commands = await findChecks(base.project);
  const stepOf = (chosen: typeof commands): Step => once(commandsStep(trial, base, chosen));
  if (commands.length === 0) {
    const absent: Step = async () => ({ checks: [ABSENT] });
    return { alone: ours, together: absent, full: [...ours, absent] };
  }
  // What is named before the type check may prepare for it.
  const untilTypes = commands.slice(0, commands.findLastIndex(({ purpose }) => purpose === 'types') + 1);
  const types = stepOf(untilTypes.filter(({ purpose }) => purpose !== 'tests'));
  if (base.project.settings.verify) {
    const named = stepOf(commands);
    return { alone: [...ours, types], together: named, full: [...ours, named] };
  }
  const tests = stepOf(commands.slice(untilTypes.length));
  return { alone: [...ours, types], together: tests, full: [...ours, types, tests] };
}

/** A change counts as verified only when the repository has checks of its own, and every check ran and passed. */
export function summarise(
  base: Analysis,
  verdicts: readonly Verdict[],
): Pick<Proposal, 'checks' | 'verified' | 'score'> {
  const checks = verdicts.flatMap((verdict) => verdict.checks);
  const [before, after] = [base.result.score, verdicts.find((verdict) => verdict.score)?.score];
  const score = before && after ? { before, after } : undefined;
  return { checks, verified: checks.every(({ outcome }) => outcome === 'passed'), score };
}
