import { readFileSync } from 'node:fs';
import path from 'node:path';
import { isPublishable } from '../../model/finding.ts';
import type { GapSummary } from '../../model/gaps/summary.ts';
import { blockersOf } from '../../model/scan-result.ts';
import { isoTime } from '../../model/time.ts';
import { renderReportHtml } from '../../reports/html/document.ts';
import { architectureGraph } from '../../scanners/architecture-graph.ts';
import { ruleSetOf } from '../../scanners/rule-set.ts';
import type { Analysis } from '../../scanners/scan.ts';
import { commitTime } from '../../workspace/history.ts';
import { installedFile, installedVersion } from '../../workspace/install.ts';
import { webPageOf } from '../score/web-page.ts';
import { describeFindings } from './findings.ts';
import { areasOf, buildGrid } from './grid.ts';
import type { Standing } from './standing.ts';

const builtFile = (name: string): string => readFileSync(installedFile('dist', name), 'utf8');

export async function buildHtmlReport(
  { project, result }: Analysis,
  { head, edited, findings, trend, summary }: Standing,
  gaps: GapSummary,
): Promise<string> {
  const { tree, settings } = project;
  const areas = areasOf(project, result.score);
  const [page, time, described] = await Promise.all([
    webPageOf(tree),
    commitTime(tree.root, head),
    describeFindings(project, findings, { areaOf: areas.areaOf, isEdited: (file) => edited.has(file) }),
  ]);
  const used = new Set(described.findings.map(({ rule }) => rule));
  const rules = ruleSetOf(settings).rules.filter(({ id }) => used.has(id));
  const data = {
    name: page?.name ?? path.basename(tree.root),
    version: installedVersion(),
    commit: { id: head, date: isoTime(time ?? 0) },
    edited: edited.size > 0,
    webUrl: page?.url,
    summary,
    grid: summary && buildGrid(project, findings.filter(isPublishable), areas),
    trend,
    graph: architectureGraph(project, findings).layers,
    gaps,
    blocking: blockersOf(result),
    reasons: Object.fromEntries(rules.map(({ id, reason }) => [id, reason])),
    ...described,
  };
  return renderReportHtml(data, { script: builtFile('page.js'), style: builtFile('page.css') });
}
