import type { Command } from 'commander';
import { addExamples, formatOption } from '../options.ts';
import { print, printJson, withProgress } from '../output.ts';

interface Options {
  publish?: boolean;
  force?: boolean;
  format: 'text' | 'json';
}

async function run(dir: string, { publish, force, format }: Options): Promise<void> {
  const repository = await (await import('../../workspace/git.ts')).openRepository(dir);
  const github = publish ? await (await import('../../github/client.ts')).connectGitHub(repository) : undefined;
  const { runNightly } = await import('../../jobs/run/nightly.ts');
  const report = await withProgress((progress) => runNightly(repository, { github, force, progress }));
  if (format === 'json') printJson(report);
  else {
    const [{ renderNight }, { wantsColor }] = [
      await import('../../reports/night/summary.ts'),
      await import('../result-output.ts'),
    ];
    print(renderNight(report, wantsColor()));
  }
  if (!report.complete) process.exitCode = 2;
}

export function define(command: Command): void {
  command
    .argument('[dir]', 'any folder of the repository', '.')
    .option('--publish', 'push, and open pull requests and issues on GitHub; needs GITHUB_TOKEN')
    .option('--force', 'scan and verify even if nothing has changed, and retry changes that failed')
    .addOption(formatOption(['text', 'json']))
    .action(run);
  addExamples(command, 'entropy run', 'GITHUB_TOKEN=$(gh auth token) entropy run ../shop --publish');
}
