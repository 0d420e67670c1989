import { z } from 'zod';
import { sourceOf } from '../../config/risk-contract.ts';
import { listChecks, reportCheck } from '../../github/checks.ts';
import type { GitHub } from '../../github/client.ts';
import { upsertComment } from '../../github/comments.ts';
import { defineMarker } from '../../github/markers.ts';
import { listReviews } from '../../github/reviews.ts';
import { UserError } from '../../model/errors.ts';
import { GATE_CHECKS, type GateResult } from '../../model/gate.ts';
import { isAwaited, judgeApproval, judgeCheck, type CheckVerdict } from '../../model/review.ts';
import { gateHeadline, renderGateMarkdown } from '../../reports/gate.ts';
import type { Repository } from '../../workspace/git.ts';
import { conclude, preflight, type Preflight } from './preflight.ts';
import { fetchPull, waitFor, whatMoved, type OpenPull } from './pull-request.ts';
import { checkReasons, describeApproval, judgeEvidence, needsApproval, otherChecks } from './requirements.ts';
import type { GateOptions } from './requirements.ts';
import { judgeReviewAgent } from './review-agent.ts';
import { scanChange } from './scan-change.ts';
import { forPublishing, readScanRecord, type ScanRecord } from './scan-record.ts';

export interface PullOptions extends GateOptions {
  number: number;
  publish?: boolean;
  /** How long the merge stage waits for required checks that are missing or pending. */
  waitMinutes?: number;
}

const gateMarker = defineMarker('gate', { commit: z.string() });

async function scanOf({ pull, change }: OpenPull, options: PullOptions): Promise<ScanRecord> {
  if (options.scan) return readScanRecord(options.scan, change);
  if (options.publish && pull.fromFork) {
    throw new UserError(
      `Pull request ${pull.number} comes from a fork, and scanning would run its code beside a write token. ` +
        'Scan it in a job without one (--save-scan FILE), then publish with --scan FILE.',
    );
  }
  return scanChange(change, options.progress);
}

/** The review agent has been judged already, with its own time limit and its own app. */
async function judgeChecks(open: OpenPull, soFar: GateResult, options: PullOptions): Promise<Partial<Preflight>> {
  const { head, policy } = open.change;
  const expected = otherChecks(open.change)
    .filter((name) => !soFar.checks.some((judged) => judged.name === name))
    .map((name) => ({ name, ...sourceOf(policy.contract, name) }));
  const read = async (): Promise<CheckVerdict[]> => {
    const reported = await listChecks(open.github, head);
    return expected.map((one) => judgeCheck(one, reported, head));
  };
  const hasFailed = (check: CheckVerdict): boolean => !isAwaited(check) && check.state !== 'success';
  options.progress?.('Waiting for the required checks');
  const isSettled = (all: CheckVerdict[]): boolean =>
    soFar.verdict === 'fail' || all.some(hasFailed) || !all.some(isAwaited);
  const checks = await waitFor(open, options.waitMinutes ?? 0, read, isSettled);
  return { checks, reasons: checkReasons(checks, head) };
}

async function judgeReviewers({ github, pull, change }: OpenPull, merge?: boolean): Promise<Partial<Preflight>> {
  if (!needsApproval(change)) return {};
  if (!merge) return { notes: ['Before it merges, a person with write access must approve its head commit.'] };
  const approval = judgeApproval(await listReviews(github, pull.number), pull.head, pull.author);
  const standing = describeApproval(approval, pull.head);
  if (approval.state === 'approved') return { approval, notes: [standing] };
  return { approval, reasons: [`${standing} A person with write access, other than its author, must approve it.`] };
}

async function publish({ github, pull }: OpenPull, result: GateResult): Promise<void> {
  const summary = renderGateMarkdown(result);
  await reportCheck(github, {
    name: GATE_CHECKS[result.stage],
    commit: result.head,
    passed: result.verdict === 'pass',
    title: gateHeadline(result),
    summary,
    detailsUrl: pull.url,
    annotations: result.findings
      .toSorted((a, b) => Number(b.failing) - Number(a.failing))
      .map(({ file, line, failing, rule, message, fix }) => ({
        file,
        line,
        failing,
        title: rule,
        message: `${message}\n${fix}`,
      })),
  });
  await upsertComment(github, pull.number, gateMarker, { commit: result.head }, summary);
}

/** Judges a pull request's head. With `scan` it runs no code of the repository, not even the base's settings. */
export async function gatePull(repository: Repository, github: GitHub, options: PullOptions): Promise<GateResult> {
  const open = await fetchPull(repository, github, options.number);
  const first = await preflight(open.change, forPublishing(await scanOf(open, options)));
  const later: Partial<Preflight>[] = [];
  // A change that is refused already is worth no waiting.
  if (first.reasons.length === 0) later.push(...(await judgeReviewAgent(open, options)));
  if (options.merge) later.push(await judgeChecks(open, conclude('merge', first, ...later), options));
  later.push(await judgeReviewers(open, options.merge), await judgeEvidence(open.change, options));
  const moved = await whatMoved(open);
  if (moved) later.push({ reasons: [`${moved} while the gate ran, so this result is void. Run the gate again.`] });
  const result = conclude(options.merge ? 'merge' : 'preflight', first, ...later);
  // The run for the newer head owns the comment now, and a head with no check cannot merge.
  if (options.publish && !moved) await publish(open, result);
  return result;
}
