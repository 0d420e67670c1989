import path from 'node:path';
import type { Command } from 'commander';
import { addExamples, addNames, formatOption } from '../options.ts';
import { print, printJson, wantsColor, withProgress } from '../output.ts';

interface Options {
  dryRun?: boolean;
  rule?: string[];
  format: string;
  all?: boolean;
}

async function fix(paths: string[], { dryRun = false, rule: rules = [], format, all }: Options): Promise<void> {
  const [{ runFix }, { fixSummary }] = await Promise.all([import('../../jobs/fix.ts'), import('../../reports/fix.ts')]);
  const request = { paths: paths.map((given) => path.resolve(given)), rules, dryRun };
  const report = await withProgress((progress) => runFix({ ...request, progress }));
  const summary = fixSummary(report, { color: wantsColor(), all });
  if (format === 'json') printJson(report);
  else if (!dryRun) print(summary);
  else {
    // The diff stands alone on standard output, so that it can be piped to `git apply`.
    print(report.patch);
    console.error(summary);
  }
  if (!report.complete) process.exitCode = 2;
}

export function define(command: Command): void {
  command
    .argument('[paths...]', 'change only these files and folders (default: the whole repository)')
    .option('--dry-run', 'print the verified diff, and change nothing')
    .option('--rule <id>', 'fix only this rule or family; may be repeated', addNames)
    .option('--all', 'list every finding, fixed or left')
    .addOption(formatOption(['text', 'json']));
  addExamples(command, 'entropy fix --dry-run', 'entropy fix --rule dead/export src/billing').action(fix);
}
