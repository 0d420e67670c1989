import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import { UserError } from '../../model/errors.ts';
import { count } from '../../model/words.ts';
import { addExamples, cacheOption, dirArgument, formatOption } from '../options.ts';
import { print, printJson, withProgress } from '../output.ts';

interface Options {
  prune?: boolean;
  cache: boolean;
  format: string;
}

async function baseline(dir: string, { prune, cache, format }: Options): Promise<void> {
  const { openRepository } = await import('../../workspace/git.ts');
  const { workingTree } = await import('../../workspace/tree.ts');
  const { BASELINE_FILE: file } = await import('../../model/baseline.ts');
  const { planBaseline } = await import('../../jobs/baseline.ts');
  const { formatOwnFiles } = await import('../../workspace/formatters.ts');
  const tree = await workingTree(await openRepository(dir));
  if (tree.opaque.has(file)) throw new UserError(`${file} is a link, which entropy does not follow. Remove it first.`);
  if (prune && !tree.files.has(file))
    throw new UserError(`There is no ${file} to prune. "entropy baseline" writes one.`);
  const { text, size, added, removed, warning } = await withProgress((progress) =>
    planBaseline(tree, { prune, cache, progress }),
  );
  writeFileSync(path.join(tree.root, file), text);
  if (!(await workingTree(tree)).files.has(file))
    throw new UserError(`Git ignores ${file}, so scans would too. Run "git add --force ${file}".`);
  await formatOwnFiles(tree, [file]);
  if (format === 'json') printJson({ version: 1, file, findings: size, added, removed });
  else print(`${file} accepts ${count(size, 'finding')}: ${added} added, ${removed} removed.`);
  if (warning) console.error(warning);
}

export function define(command: Command): void {
  command
    .addArgument(dirArgument())
    .option('--prune', 'only remove the entries that are no longer found; accept nothing new')
    .addOption(cacheOption())
    .addOption(formatOption(['text', 'json']));
  addExamples(command, 'entropy baseline', 'entropy baseline --prune').action(baseline);
}
