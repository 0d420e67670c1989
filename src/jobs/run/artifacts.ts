import type { GitHub } from '../../github/client.ts';
import { isPublishable } from '../../model/finding.ts';
import { renderMarkdown } from '../../reports/findings/markdown.ts';
import { renderSarif } from '../../reports/findings/sarif.ts';
import { paragraphs } from '../../reports/markdown-text.ts';
import { renderScoreMarkdown } from '../../reports/score/markdown.ts';
import type { Analysis } from '../../scanners/scan.ts';
import { openState } from '../../store/state-branch.ts';
import { resolveCommit } from '../../workspace/git.ts';
import { listGaps, openGapDesk } from '../gaps/desk.ts';
import { buildHtmlReport } from '../report/html.ts';
import { readStanding } from '../report/standing.ts';

/** What a CI job keeps of a night's scan. Anyone who can see the job can read them, so none holds an exposure finding. */
export interface Artifacts {
  summary: string;
  report: string;
  sarif: string;
}

/** Needs the scanned files on disk. */
export async function buildArtifacts(analysis: Analysis, github: GitHub | undefined): Promise<Artifacts> {
  const { tree, settings } = analysis.project;
  const [head, state] = await Promise.all([resolveCommit(tree.root, 'HEAD'), openState(tree)]);
  const standing = await readStanding(analysis, state, head);
  const gaps = await listGaps(await openGapDesk(tree, { github, state, settings }));
  const { findings, accepted } = analysis.result;
  const result = {
    ...analysis.result,
    findings: findings.filter(isPublishable),
    accepted: accepted.filter(isPublishable),
  };
  return {
    summary: paragraphs(standing.summary && renderScoreMarkdown(standing.summary), renderMarkdown(analysis.result)),
    report: await buildHtmlReport(analysis, standing, gaps),
    sarif: await renderSarif(result, tree),
  };
}
