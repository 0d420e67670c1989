import { sum } from '../../model/collections.ts';
import { debtOf } from '../../model/debt.ts';
import type { Finding } from '../../model/finding.ts';
import { NIGHT_MS } from '../../model/pull-records.ts';
import type { PastAttempt } from '../../model/remediation.ts';
import { isoTime } from '../../model/time.ts';
import type { Analysis } from '../../scanners/scan.ts';
import { keepAttempt, readAttempts } from '../../store/attempts.ts';
import { listOwnBranches } from '../../workspace/own-branches.ts';
import { findHolds } from '../run/holds.ts';
import type { Night } from '../run/night.ts';
import type { Refactoring } from '../run/refactor-step.ts';
import { attemptTask, REMEDIATION, remediationBranch } from './attempt.ts';
import { findingTask, findingTaskId } from './task.ts';

/** Dead code that no refactor removes is code whose removal we could not prove safe. */
const NOT_FOR_AGENTS = /^(dead|exposure)\//;

/** The base or the agent's command is at fault, so no task would fare better tonight, and this one is tried again. */
function neverStarted({ outcome, steps }: PastAttempt): boolean {
  const causes = steps.flatMap(({ failures }) => failures.map(({ cause }) => cause));
  return outcome === 'handed-over' && causes.every((cause) => cause === 'unsound-base' || cause === 'agent-failed');
}

/** Errors first, then by debt. What went to a person once stays with them. */
async function candidates(night: Night, { result }: Analysis, earlier: readonly PastAttempt[]): Promise<Finding[]> {
  const handedOver = earlier.filter((report) => report.outcome === 'handed-over' && !neverStarted(report));
  const given = new Set(handedOver.map(({ task }) => task.id));
  const waiting = night.github ? new Map() : await listOwnBranches(night.repository);
  return result.findings
    .filter(
      ({ rule, severity, remedy, edits }) => severity !== 'info' && !remedy && !edits && !NOT_FOR_AGENTS.test(rule),
    )
    .filter((finding) => !given.has(findingTaskId(finding)) && !waiting.has(remediationBranch(findingTaskId(finding))))
    .sort((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error') || debtOf(b) - debtOf(a));
}

/** Adds an agent's repairs to the night's refactors, within the budget and the room that those leave. */
export async function withRepairs(night: Night, analysis: Analysis, refactoring: Refactoring): Promise<Refactoring> {
  const { repository, base, settings, state, now, progress } = night;
  const { agent, nightly: budget } = settings.remediate;
  if (!agent || budget.tasks === 0) return refactoring;
  const earlier = await readAttempts(state);
  const tonight = earlier.filter(({ startedAt }) => now.getTime() - Date.parse(startedAt) < NIGHT_MS);
  const deadline = Date.now() + 1000 * (60 * budget.minutes - sum(tonight.map(({ seconds }) => seconds)));
  const proposals = [...refactoring.proposals];
  const room = await night.outlet.room(analysis);
  const holds = await findHolds(night, analysis, room);
  const hasSlot = (): boolean => proposals.filter(({ branch }) => !room.refresh.includes(branch)).length < room.limit;
  let resumeAt: string | undefined;
  let tasksLeft = budget.tasks - tonight.length;

  for (const finding of await candidates(night, analysis, earlier)) {
    const task = findingTask(analysis.project, finding);
    const isTaken = proposals.some(({ files }) => files.some(({ file }) => task.files.includes(file)));
    if (isTaken || room.underway.has(finding.fingerprint)) continue;
    if (holds.reasonFor({ kind: REMEDIATION, finding, files: task.files })) continue;
    if (tasksLeft <= 0 || !hasSlot() || Date.now() >= deadline) {
      // Tasks are left, so the next night has work even if nothing changes.
      resumeAt = isoTime(Math.floor((now.getTime() + NIGHT_MS) / 1000));
      break;
    }
    const { report, proposal } = await attemptTask({
      repository,
      base,
      settings,
      taskOf: () => task,
      deadline,
      progress,
    });
    await keepAttempt(state, { ...report, branch: proposal?.branch });
    if (neverStarted(report)) break;
    tasksLeft--;
    if (proposal) proposals.push(proposal);
  }
  const held = holds.releases();
  const [wakeAt] = [refactoring.wakeAt, held.wakeAt, resumeAt].filter(Boolean).sort();
  return { ...refactoring, proposals, wakeAt, heldBy: [...new Set([...refactoring.heldBy, ...held.heldBy])] };
}
