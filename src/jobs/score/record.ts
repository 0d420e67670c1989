import type { Priorities } from '../../model/priorities.ts';
import { everyFinding, type ScanResult } from '../../model/scan-result.ts';
import { changeSince, type ScoreChange, type ScoreRecord } from '../../model/trend.ts';
import { renderBadge } from '../../reports/score/badge.ts';
import { renderScoreMarkdown } from '../../reports/score/markdown.ts';
import { summariseScore } from '../../reports/score/summary.ts';
import { shortCommit } from '../../model/words.ts';
import { readScoreHistory, scoreHistoryFile } from '../../store/score-history.ts';
import type { State } from '../../store/state-branch.ts';
import type { Project } from '../../workspace/project.ts';
import { recordsUpTo, toRecord } from './measure.ts';

export interface RecordedScore {
  record: ScoreRecord;
  /** Against the last record before it, if there is one. */
  change: ScoreChange | undefined;
}

/**
 * Whether a later commit has been scored already, as when a slow machine finishes second. A date in the future is a
 * wrong clock, and must not hold the badge for good.
 */
function isOvertaken(record: ScoreRecord, history: ScoreRecord[], leading: ScoreRecord[]): boolean {
  const earlier = new Set(leading);
  const now = Date.now();
  return history.some((other) => !earlier.has(other) && other.date > record.date && Date.parse(other.date) <= now);
}

/**
 * Adds a commit's score to the history, and renews the badge and QUALITY_SCORE.md. Call it while the project's
 * checkout exists. An incomplete scan writes nothing, so the last badge stands.
 */
export async function recordScore(
  state: State,
  { project, result }: { project: Pick<Project, 'tree' | 'settings'>; result: ScanResult },
  { commit, priorities }: { commit: string; priorities: Priorities },
): Promise<RecordedScore | undefined> {
  const { score } = result;
  if (!score) return undefined;
  const { tree, settings } = project;
  const record = await toRecord(tree.root, commit, score, settings);
  const findings = everyFinding(result);
  let change: ScoreChange | undefined;
  await state.update(`Score ${shortCommit(commit)}: ${score.grade} ${score.value}`, async (files) => {
    const history = await readScoreHistory(files);
    const leading = await recordsUpTo(tree.root, history, commit);
    change = changeSince(
      leading.findLast((other) => other.commit !== commit),
      record,
    );
    const historyFile = scoreHistoryFile([...history, record]);
    if (isOvertaken(record, history, leading)) return historyFile;
    const { svg, json } = renderBadge(score);
    const markdown = renderScoreMarkdown(summariseScore({ score, findings, settings, priorities, change }));
    return { ...historyFile, 'badge.svg': svg, 'badge.json': json, 'QUALITY_SCORE.md': markdown };
  });
  return { record, change };
}
