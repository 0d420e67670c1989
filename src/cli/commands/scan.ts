import type { Command } from 'commander';
import { exitCodeOf } from '../exit-code.ts';
import { addExamples, cacheOption, dirArgument } from '../options.ts';
import { withProgress } from '../output.ts';
import { addResultOptions, printResult, type ResultOptions } from '../result-output.ts';
import { addLimitOptions, enforceLimits, type LimitOptions } from '../score-limits.ts';

type Options = ResultOptions & LimitOptions;

const LARGE_TREE = 1000;

/** V8's defaults suit a long-lived process. This one allocates much and ends before deep optimising pays. */
async function tuneForBulk(): Promise<void> {
  const { setFlagsFromString } = await import('node:v8');
  for (const flag of ['--no-turbo-inlining', '--semi-space-growth-factor=16']) setFlagsFromString(flag);
}

async function scan(dir: string, options: Options): Promise<void> {
  const { openRepository } = await import('../../workspace/git.ts');
  const { workingTree } = await import('../../workspace/tree.ts');
  const { scanTree } = await import('../../scanners/scan.ts');
  const { loadSettings } = await import('../../workspace/settings.ts');
  const tree = await workingTree(await openRepository(dir), options);
  if (tree.files.size > LARGE_TREE) await tuneForBulk();
  const settings = await loadSettings(tree, options);
  const result = await withProgress(async (progress) => {
    const { cache, since } = options;
    if (since === undefined) return scanTree(tree, { cache, progress, settings });
    return (await import('../../scanners/since.ts')).scanSince(tree, since, { cache, progress, settings });
  });
  await printResult(result, tree, options);
  const isOverLimit = result.score && !(await enforceLimits(tree, settings, result.score, options));
  process.exitCode = isOverLimit ? 1 : exitCodeOf(result);
}

export function define(command: Command): void {
  command
    .addArgument(dirArgument())
    .option('--since <ref>', 'report only the findings that are new since this commit or branch')
    .addOption(cacheOption());
  addLimitOptions(addResultOptions(command));
  addExamples(command, 'entropy scan', 'entropy scan --since origin/main', 'entropy scan --format json').action(scan);
}
