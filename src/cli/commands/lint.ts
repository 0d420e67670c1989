import path from 'node:path';
import type { Command } from 'commander';
import { UserError } from '../../model/errors.ts';
import { exitCodeOf } from '../exit-code.ts';
import { addExamples, cacheOption } from '../options.ts';
import { addResultOptions, printResult, type ResultOptions } from '../result-output.ts';

interface Options extends ResultOptions {
  staged?: boolean;
  cache: boolean;
}

async function lint(files: string[], options: Options): Promise<void> {
  if (options.staged && files.length > 0)
    throw new UserError('--staged judges the whole commit. Give it no files, or drop --staged.');
  const { openRepository } = await import('../../workspace/git.ts');
  const [repository, { lintFiles, lintStaged }] = await Promise.all([
    openRepository('.'),
    import('../../scanners/lint/lint.ts'),
  ]);
  const paths = files.length > 0 ? files.map((file) => path.resolve(file)) : [repository.root];
  const { result, tree } = await (options.staged
    ? lintStaged(repository, options)
    : lintFiles(repository, paths, options));
  await printResult(result, tree, options);
  process.exitCode = exitCodeOf(result);
}

export function define(command: Command): void {
  command
    .argument('[files...]', 'files or folders (default: the whole repository)')
    .option('--staged', 'judge the index, and fail only on what the commit introduces')
    .addOption(cacheOption());
  addResultOptions(command);
  addExamples(command, 'entropy lint --staged', 'entropy lint src/service/mail.ts --format compact').action(lint);
}
