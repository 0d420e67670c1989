import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { sourceOf } from '../../config/risk-contract.ts';
import type { GateResult } from '../../model/gate.ts';
import type { CheckVerdict } from '../../model/review.ts';
import { listOf, shortCommit } from '../../model/words.ts';
import { uncommittedFiles } from '../../refactors/commits.ts';
import { runCommand } from '../../workspace/commands.ts';
import { linkDependencies } from '../../workspace/dependencies.ts';
import { resolveCommit, type Repository } from '../../workspace/git.ts';
import { loadSettings } from '../../workspace/settings.ts';
import { workingTree } from '../../workspace/tree.ts';
import { withWorktree } from '../../workspace/worktree.ts';
import { readApproval } from './approvals.ts';
import { readChange, type Change } from './change.ts';
import { conclude, preflight, type Preflight } from './preflight.ts';
import { checkReasons, describeApproval, judgeEvidence, needsApproval, otherChecks } from './requirements.ts';
import type { GateOptions } from './requirements.ts';
import { scanChange } from './scan-change.ts';
import { forPublishing, readScanRecord } from './scan-record.ts';

export interface LocalOptions extends GateOptions {
  base: string;
  /** Where to keep the scan's result for the job that publishes. */
  saveScan?: string;
}

/** With no GitHub to ask, a check is the command that the base's contract gives for it, run on the head commit. */
async function runChecks(change: Change, { progress }: GateOptions): Promise<Partial<Preflight>> {
  const { repository, head, policy } = change;
  const wanted = otherChecks(change).map((name) => ({ name, command: sourceOf(policy.contract, name).run }));
  const checks: CheckVerdict[] = wanted
    .filter(({ command }) => !command)
    .map(({ name }) => ({ name, state: 'missing', note: `Use --pr, or give it a "run" command under "checks".` }));
  if (checks.length < wanted.length) {
    const { timeoutSeconds, env: allowEnv } = await loadSettings(change.trees.base);
    await withWorktree(repository, head, async (checkout) => {
      await linkDependencies(repository, checkout);
      for (const { name, command } of wanted) {
        if (!command) continue;
        progress?.(`Running ${name}`);
        const { exitCode, timedOut } = await runCommand(command, { cwd: checkout.root, timeoutSeconds, allowEnv });
        if (exitCode === 0) checks.push({ name, state: 'success' });
        else checks.push({ name, state: timedOut ? 'timed_out' : 'failure', note: `Run "${command}" to see why.` });
      }
    });
  }
  return { checks, reasons: checkReasons(checks, head) };
}

/** Locally, a person's approval also stands in for the review agent. */
async function judgeLocalApproval(change: Change, { merge }: GateOptions): Promise<Partial<Preflight>> {
  const approval = await readApproval(change);
  const standing = describeApproval(approval, change.head);
  const needed = needsApproval(change) || (change.policy.contract.reviewAgent && change.tier.requireReviewAgent);
  if (approval.state === 'approved') return { approval, notes: [standing] };
  if (!needed) return { approval, notes: approval.state === 'stale' ? [standing] : [] };
  if (merge) return { approval, reasons: [`${standing} Review it, then run "entropy gate approve".`] };
  return { approval, notes: [`${standing} It needs a review before it merges.`] };
}

async function rereadHead({ repository, head }: Change, uncommitted: string[]): Promise<Partial<Preflight>> {
  const now = await resolveCommit(repository.root, 'HEAD');
  return {
    reasons: now === head ? [] : [`HEAD moved to ${shortCommit(now)} while the gate ran. Run it again.`],
    notes: uncommitted.length > 0 ? [`Only commits are judged. Not committed: ${listOf(uncommitted)}.`] : [],
  };
}

/** Judges HEAD against a base, with no network. */
export async function gateLocally(repository: Repository, options: LocalOptions): Promise<GateResult> {
  const head = await resolveCommit(repository.root, 'HEAD');
  const change = await readChange(repository, await resolveCommit(repository.root, options.base), head);
  const uncommitted = [...(await uncommittedFiles(await workingTree(repository)))];
  let scan = options.scan ? readScanRecord(options.scan, change) : await scanChange(change, options.progress);
  if (options.saveScan) {
    // The job's log is as public as the file.
    scan = forPublishing(scan);
    mkdirSync(path.dirname(options.saveScan), { recursive: true });
    writeFileSync(options.saveScan, `${JSON.stringify(scan, null, 2)}\n`);
  }
  const first = await preflight(change, scan);
  const later = [await judgeLocalApproval(change, options), await judgeEvidence(change, options)];
  if (options.merge && first.reasons.length === 0) later.push(await runChecks(change, options));
  return conclude(options.merge ? 'merge' : 'preflight', first, ...later, await rereadHead(change, uncommitted));
}
