import { createInterface } from 'node:readline/promises';
import type { Command } from 'commander';
import type { InitChoices, StepOutcome } from '../../jobs/init/run.ts';
import { UserError } from '../../model/errors.ts';
import { printable } from '../../reports/printable.ts';
import { addExamples, addNames, dirArgument, formatOption } from '../options.ts';
import { print, printJson, withProgress } from '../output.ts';

interface Options extends InitChoices {
  yes?: boolean;
  format: string;
}

/** For Ctrl-C or Ctrl-D at a question, when nothing is half written. */
function stop(): never {
  console.error('\nStopped. Run "entropy init" again to go on.');
  process.exit(2);
}

async function ask(question: string, suggested: boolean): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  terminal.once('close', stop);
  let answer = '?';
  while (!/^(y|yes|n|no|)$/.test(answer)) {
    answer = (await terminal.question(`${question} ${suggested ? '[Y/n]' : '[y/N]'} `)).trim().toLowerCase();
  }
  terminal.off('close', stop).close();
  return answer === '' ? suggested : answer.startsWith('y');
}

function closingWords(outcomes: readonly StepOutcome[]): string {
  const having = (wanted: StepOutcome['outcome']): string[] =>
    outcomes.filter(({ outcome }) => outcome === wanted).map(({ step }) => step);
  const next = [
    ...new Set(outcomes.flatMap((outcome) => outcome.next)),
    ...(having('declined').length > 0
      ? [`To add what was left out: entropy init --only ${having('declined').join(',')}`]
      : []),
  ];
  const list = next.map((line) => `\n- ${printable(line)}`).join('');
  if (having('written').length > 0) return `\nNext:${list}\n- Commit the new files.`;
  return having('planned').length > 0 ? '' : `Nothing was changed.${list}`;
}

async function init(dir: string, options: Options): Promise<void> {
  const unattended = options.yes || options.dryRun;
  if (!unattended && !process.stdin.isTTY) {
    throw new UserError('There is no terminal to ask on. Add --yes to take the defaults, or --dry-run to see them.');
  }
  const { openRepository } = await import('../../workspace/git.ts');
  const { runInit } = await import('../../jobs/init/run.ts');
  const repository = await openRepository(dir);
  const outcomes = await withProgress((progress) =>
    runInit(repository, options, {
      progress,
      show(text) {
        progress('');
        if (options.format === 'text') print(text);
      },
      async confirm(question, suggested) {
        progress('');
        return unattended ? suggested : ask(question, suggested);
      },
    }),
  );
  if (options.format === 'json') printJson({ version: 1, steps: outcomes });
  else print(closingWords(outcomes));
  for (const { step, error } of outcomes.filter(({ outcome }) => outcome === 'failed')) {
    console.error(`entropy: The step "${step}" failed. ${error}`);
    process.exitCode = 2;
  }
}

export function define(command: Command): void {
  const names = (typed: string, earlier?: string[]): string[] => addNames(typed.toLowerCase(), earlier);
  command
    .addArgument(dirArgument())
    .option('-y, --yes', 'take the default answers')
    .option('--dry-run', 'show what --yes would write')
    .option('--only <steps>', 'run just these steps, which --dry-run --format json lists', names)
    .option('--with <steps>', 'also run these steps, which are not suggested here', names)
    .option('--skip <steps>', 'leave these steps out', names)
    .addOption(formatOption(['text', 'json']));
  addExamples(
    command,
    'entropy init',
    'entropy init --yes --skip workflows',
    'entropy init --yes --only layers,baseline',
  ).action(init);
}
