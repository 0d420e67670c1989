import type { Command } from 'commander';
import type { Artifacts } from '../../jobs/run/artifacts.ts';
import type { Analysis } from '../../scanners/scan.ts';
import { connect } from '../connect.ts';
import { addExamples, dirArgument, formatOption } from '../options.ts';
import { print, printJson, wantsColor, withProgress } from '../output.ts';
import { writeArtifacts, type ArtifactFiles } from '../run-artifacts.ts';

interface Options extends ArtifactFiles {
  publish?: boolean;
  force?: boolean;
  format: 'text' | 'json';
}

async function run(dir: string, { publish, force, format, ...files }: Options): Promise<void> {
  const repository = await (await import('../../workspace/git.ts')).openRepository(dir);
  const github = publish ? await connect(repository) : undefined;
  const { runNightly } = await import('../../jobs/run/nightly.ts');
  let artifacts: Artifacts | undefined;
  const afterScan = async (analysis: Analysis): Promise<void> => {
    if (!files.summary && !files.report && !files.sarif) return;
    artifacts = await (await import('../../jobs/run/artifacts.ts')).buildArtifacts(analysis, github);
  };
  const report = await withProgress((progress) => runNightly(repository, { github, force, progress, afterScan }));
  if (format === 'json') printJson(report);
  else print((await import('../../reports/night/summary.ts')).renderNight(report, wantsColor()));
  writeArtifacts(files, report, artifacts);
  if (!report.complete) process.exitCode = 2;
}

export function define(command: Command): void {
  command
    .addArgument(dirArgument())
    .option('--publish', 'push, and open pull requests and issues on GitHub; needs GITHUB_TOKEN')
    .option('--force', 'scan and verify even if nothing has changed, and retry changes that failed')
    .option('--summary <file>', "append a Markdown summary, as for a CI job's page")
    .option('--report <file>', 'write the HTML report, on a night that scans')
    .option('--sarif <file>', 'write the findings as SARIF, on a night that scans')
    .addOption(formatOption(['text', 'json']))
    .action(run);
  addExamples(command, 'entropy run', 'GITHUB_TOKEN=$(gh auth token) entropy run ../shop --publish');
}
