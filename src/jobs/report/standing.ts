import type { Finding } from '../../model/finding.ts';
import { everyFinding } from '../../model/scan-result.ts';
import { changeSince, type ScoreRecord } from '../../model/trend.ts';
import { summariseScore, type ScoreSummary } from '../../reports/score/summary.ts';
import { findPriorities } from '../../scanners/history/priorities.ts';
import type { Analysis } from '../../scanners/scan.ts';
import { readScoreHistory } from '../../store/score-history.ts';
import type { State } from '../../store/state-branch.ts';
import { uncommittedPaths } from '../../workspace/git.ts';
import { recordsUpTo, toRecord } from '../score/measure.ts';

/** A scan of the working tree, set beside its history. */
export interface Standing {
  head: string;
  /** The scanned files that differ from HEAD. */
  edited: Set<string>;
  /** Active and accepted. */
  findings: Finding[];
  trend: ScoreRecord[];
  /** Absent when the scan is incomplete. */
  summary?: ScoreSummary;
}

export async function readStanding({ project, result }: Analysis, state: State, head: string): Promise<Standing> {
  const { tree, settings } = project;
  const { score } = result;
  const findings = everyFinding(result);
  const [changes, records] = await Promise.all([
    uncommittedPaths(tree.root),
    readScoreHistory(state).then((history) => recordsUpTo(tree.root, history, head)),
  ]);
  // A report or badge that lies untracked beside the code is no change to it.
  const flagged = new Set(findings.map(({ file }) => file));
  const relevant = changes.filter(
    ({ file, untracked }) => !untracked || project.modules.has(file) || flagged.has(file),
  );
  const edited = new Set(relevant.map(({ file }) => file));
  if (!score) return { head, edited, findings, trend: records };

  const earlier = edited.size > 0 ? records : records.filter(({ commit }) => commit !== head);
  const now = await toRecord(tree.root, head, score, settings);
  const priorities = await findPriorities(project, findings);
  const summary = summariseScore({ score, findings, settings, priorities, change: changeSince(earlier.at(-1), now) });
  return { head, edited, findings, trend: [...earlier, now], summary };
}
