import type { GitHub } from '../../github/client.ts';
import { diagnosticText } from '../../model/finding.ts';
import { blockersOf } from '../../model/scan-result.ts';
import type { Score } from '../../model/score.ts';
import { printable } from '../../reports/printable.ts';
import { renderNoScoreMarkdown, renderScoreMarkdown } from '../../reports/score/markdown.ts';
import { analyse } from '../../scanners/scan.ts';
import { openState, STATE_BRANCH } from '../../store/state-branch.ts';
import { resolveCommit, type Repository } from '../../workspace/git.ts';
import { listGaps, openGapDesk } from '../gaps/desk.ts';
import { backfill } from '../score/backfill.ts';
import { buildHtmlReport } from './html.ts';
import { readStanding } from './standing.ts';

export interface ReportOptions {
  format: 'html' | 'markdown';
  /** How many past commits to score first. */
  backfill?: number;
  /** Only read from. */
  github?: GitHub;
  progress(step: string): void;
}

export interface Report {
  text: string;
  score: Score | null;
  /** For the person who asked, a line each. */
  notes: string[];
}

const MOST_CAUSES = 10;

/** Reports on the working tree. */
export async function buildReport(repository: Repository, options: ReportOptions): Promise<Report> {
  const { github, progress } = options;
  const head = await resolveCommit(repository.root, 'HEAD');
  // The state is opened without the remote, so that a backfill pushes nothing.
  await github?.remote(repository).fetchBranch(STATE_BRANCH);
  const state = await openState(repository);
  const analysis = await analyse(repository, { progress });
  const { settings } = analysis.project;
  const { score } = analysis.result;
  const samples = options.backfill;
  const backfilled = samples ? await backfill(repository, state, { samples, settings, progress }) : [];
  const causes = blockersOf(analysis.result).slice(0, MOST_CAUSES).map(diagnosticText);
  const notes = [...backfilled, ...causes].map(printable);

  progress('Reading the history');
  const standing = await readStanding(analysis, state, head);
  if (options.format === 'markdown') {
    const text = standing.summary ? renderScoreMarkdown(standing.summary) : renderNoScoreMarkdown(causes);
    return { text, score, notes };
  }
  const gaps = await listGaps(await openGapDesk(repository, { github, state, settings }));
  return { text: await buildHtmlReport(analysis, standing, gaps), score, notes };
}
