import type { Command } from 'commander';
import type { LintResult } from '../model/scan-result.ts';
import { renderResult, RESULT_FORMATS, type ResultFormat } from '../reports/result.ts';
import type { Tree } from '../workspace/tree.ts';
import { formatOption } from './options.ts';
import { print, wantsColor } from './output.ts';

export interface ResultOptions {
  format: ResultFormat;
  all?: boolean;
}

/** `--format` and `--all`, for a command that prints findings. */
export function addResultOptions(command: Command): Command {
  return command
    .addOption(formatOption(RESULT_FORMATS))
    .option('--all', 'show every finding, not the first of each rule');
}

export async function printResult(result: LintResult, tree: Tree, { format, all }: ResultOptions): Promise<void> {
  print(await renderResult(result, format, { tree, all, color: wantsColor() }));
}
