import type { NightReport } from '../../model/night.ts';
import { count, shortCommit } from '../../model/words.ts';
import { bulletList, escapeMarkdown, inlineCode, paragraphs } from '../markdown-text.ts';

/** A night in Markdown, for a CI job's page. `scan` is the Markdown of its scan, if there was one. */
export function renderJobSummary(report: NightReport, scan: string | undefined): string {
  const { commit, score, gaps, dashboard } = report;
  const standing = score ? ` The score is still ${score.value.toFixed(1)} (${score.grade}).` : '';
  const changes = report.published
    ? report.pulls.map(({ title, url, action }) => `[${escapeMarkdown(title)}](${url}): ${action}`)
    : report.branches.map(({ branch, title }) => `${inlineCode(branch)}: ${escapeMarkdown(title)}`);
  return paragraphs(
    scan ?? `Nothing has changed since ${inlineCode(shortCommit(commit))} was scanned.${standing}`,
    changes.length > 0 && paragraphs(report.published ? '## Pull requests' : '## Branches', bulletList(changes)),
    gaps !== undefined && gaps.open > 0 && `${count(gaps.open, 'harness gap')} open, ${gaps.breached} breached.`,
    dashboard && `[Dashboard](${dashboard})`,
  );
}
