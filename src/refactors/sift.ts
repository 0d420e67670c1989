import type { Settings } from '../config/schema.ts';
import type { Build, Built } from './build.ts';
import { Refusal } from './editing/refusal.ts';
import type { Change } from './plan.ts';
import { failedCheck, type Step, type Verdict } from './verify/step.ts';

interface Failure {
  reason: string;
  /** A check failed. Otherwise the changes could not be tried, or were not. */
  blamed: boolean;
  suspects: readonly string[];
  /** Fewer changes would fare no better. */
  isFinal?: boolean;
}

export interface Rejected extends Failure {
  change: Change;
}

export interface Sifted {
  kept: Change[];
  rejected: Rejected[];
  /** The kept changes together, and each step's verdict on them. Absent when none is kept. */
  passed?: { built: Built; verdicts: Verdict[] };
}

/** A slow, flaky suite must not take the night: bisection gets this many times the limit of one command. */
const BISECTION_TIMEOUTS = 4;
const MIN_BISECTION_SECONDS = 600;

type Judge = (changes: readonly Change[]) => Promise<Failure | undefined>;

/** Those that the failure does not point at, then those that it does; failing that, halves. */
function split(changes: readonly Change[], { suspects }: Failure): Change[][] {
  const accused = changes.filter(({ files }) => files.some((file) => suspects.includes(file)));
  const others = changes.filter((change) => !accused.includes(change));
  const half = Math.ceil(changes.length / 2);
  return accused.length > 0 && others.length > 0 ? [others, accused] : [changes.slice(0, half), changes.slice(half)];
}

/** Bisects. A part is always judged on top of what is already kept, so what is kept in the end has passed together. */
async function bisect(all: readonly Change[], judge: Judge, settings: Settings): Promise<Rejected[]> {
  const kept = new Set<Change>();
  const rejected: Rejected[] = [];
  const pending = [all];
  const deadline =
    performance.now() + Math.max(BISECTION_TIMEOUTS * settings.timeoutSeconds, MIN_BISECTION_SECONDS) * 1000;
  let failures = 0;
  for (let part = pending.shift(); part; part = pending.shift()) {
    const tried = new Set([...kept, ...part]);
    const mayGoOn = failures < settings.refactors.maxFailures && performance.now() < deadline;
    const failure = mayGoOn ? await judge(all.filter((change) => tried.has(change))) : GAVE_UP;
    if (!failure) for (const change of part) kept.add(change);
    else if (part.length > 1 && !failure.isFinal) pending.unshift(...split(part, failure));
    else rejected.push(...part.map((change) => ({ change, ...failure })));
    if (failure?.blamed) failures++;
  }
  return rejected;
}

export const GAVE_UP: Failure = {
  reason: 'Too many other changes failed for it to be tried.',
  blamed: false,
  suspects: [],
  isFinal: true,
};

function judgeBy(build: Build, step: Step | undefined): Judge {
  return async (changes) => {
    const built = await build(changes);
    if (built instanceof Refusal) {
      const suspects = changes.filter(({ kind }) => kind === 'dependencies').flatMap(({ files }) => files);
      return { reason: built.message, blamed: false, suspects };
    }
    const verdict = await step?.(built);
    const check = verdict && failedCheck(verdict);
    if (!check) return undefined;
    const { suspects = [], broken } = verdict;
    return { reason: `Failed "${check.name}". ${check.note}`, blamed: !broken, suspects, isFinal: broken };
  };
}

/** Finds changes that pass every step together. When nothing fails, each step runs once. */
export async function sift(
  changes: readonly Change[],
  build: Build,
  steps: readonly Step[],
  settings: Settings,
): Promise<Sifted> {
  const sifted: Sifted = { kept: [...changes], rejected: [] };
  // Dropping a change makes a new whole, which the earlier steps have not seen. Steps remember their verdicts.
  for (let size = 0; size !== sifted.kept.length;) {
    size = sifted.kept.length;
    for (const step of [undefined, ...steps]) {
      if (sifted.kept.length === 0) return sifted;
      const rejected = await bisect(sifted.kept, judgeBy(build, step), settings);
      sifted.rejected.push(...rejected);
      sifted.kept = sifted.kept.filter((change) => !rejected.some((each) => each.change === change));
    }
  }
  if (sifted.kept.length === 0) return sifted;
  const built = (await build(sifted.kept)) as Built;
  const verdicts: Verdict[] = [];
  for (const step of steps) verdicts.push(await step(built));
  return { ...sifted, passed: { built, verdicts } };
}
