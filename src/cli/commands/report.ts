import path from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';
import type { ReportOptions } from '../../jobs/report/report.ts';
import { openRepository } from '../../workspace/git.ts';
import { connect } from '../connect.ts';
import { addExamples, dirArgument, formatOption, numberBetween } from '../options.ts';
import { writeOutput } from '../output-file.ts';
import { print, withProgress } from '../output.ts';

interface Options {
  format: ReportOptions['format'];
  out?: string;
  backfill?: number;
  github?: boolean;
}

function parseSamples(typed: string): number {
  if (/^\s*\d+\s*$/.test(typed)) return numberBetween(1, 200)(typed);
  throw new InvalidArgumentError('Give a whole number of commits. A folder goes before --backfill.');
}

async function writeReport(dir: string, options: Options, command: Command): Promise<void> {
  const [repository, { buildReport }] = await Promise.all([openRepository(dir), import('../../jobs/report/report.ts')]);
  const isImplied = command.getOptionValueSource('format') === 'default' && /\.(md|markdown)$/i.test(options.out ?? '');
  const format = isImplied ? 'markdown' : options.format;
  const github = options.github ? await connect(repository) : undefined;
  const { text, score, notes } = await withProgress((progress) =>
    buildReport(repository, { format, backfill: options.backfill, github, progress }),
  );
  for (const note of notes) console.error(note);
  const out = options.out ?? (format === 'html' ? path.join(repository.root, 'entropy-report.html') : '-');
  const standing = score ? `Score ${score.value} (${score.grade}), debt ${score.debt}.` : 'There is no score.';
  print(out === '-' ? text : `${standing} Wrote ${writeOutput(out, text)}`);
  if (!score) process.exitCode = 2;
}

export function define(command: Command): void {
  command
    .addArgument(dirArgument())
    .addOption(formatOption(['html', 'markdown']))
    .option('-o, --out <file>', 'where to write, or - to print (default: entropy-report.html; Markdown is printed)')
    .addOption(
      new Option('--backfill [commits]', 'first score this many past commits, for the trend')
        .preset('12')
        .argParser(parseSamples),
    )
    .option('--github', 'read the gaps and the latest history from GitHub; writes nothing there')
    .action(writeReport);
  addExamples(
    command,
    'entropy report',
    'entropy report --backfill',
    'entropy report --format markdown >> "$GITHUB_STEP_SUMMARY"',
  );
}
