import { existsSync, readFileSync } from 'node:fs';
import type { Artifacts } from '../jobs/run/artifacts.ts';
import type { NightReport } from '../model/night.ts';
import { renderJobSummary } from '../reports/night/job-summary.ts';
import { writeOutput } from './output-file.ts';

/** The files that `run` was asked to write. */
export type ArtifactFiles = Partial<Record<keyof Artifacts, string>>;

/** An unchanged night has no `artifacts`, and writes only its summary. */
export function writeArtifacts(
  { summary, report, sarif }: ArtifactFiles,
  night: NightReport,
  artifacts: Artifacts | undefined,
): void {
  if (summary) {
    const earlier = existsSync(summary) ? readFileSync(summary, 'utf8') : '';
    writeOutput(summary, `${earlier}${renderJobSummary(night, artifacts?.summary)}\n\n`);
  }
  if (artifacts && report) writeOutput(report, artifacts.report);
  if (artifacts && sarif) writeOutput(sarif, artifacts.sarif);
}
