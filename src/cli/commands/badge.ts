import type { Command } from 'commander';
import { UserError } from '../../model/errors.ts';
import { openRepository } from '../../workspace/git.ts';
import { addExamples, cacheOption, dirArgument } from '../options.ts';
import { writeOutput } from '../output-file.ts';
import { print, withProgress } from '../output.ts';

async function writeBadge(dir: string, { out, cache }: { out?: string; cache: boolean }): Promise<void> {
  const [repository, { scanRepository }, { planBadge }] = await Promise.all([
    openRepository(dir),
    import('../../scanners/scan.ts'),
    import('../../jobs/score/badge.ts'),
  ]);
  const { score } = await withProgress((progress) => scanRepository(repository, { cache, progress }));
  if (!score) {
    throw new UserError(
      'The scan is incomplete, so there is no score and the last badge stands. "entropy scan" says why.',
    );
  }
  const { files, snippets } = await planBadge(repository, score, out);
  const written = Object.entries(files).map(([file, text]) => writeOutput(file, text));
  print(`Score ${score.value} (${score.grade}). Wrote ${written.join(' and ')}.\n\n${snippets}`);
}

export function define(command: Command): void {
  command
    .addArgument(dirArgument())
    .option('-o, --out <path>', 'the SVG file, or its folder; the JSON goes beside it (default: entropy-badge.svg)')
    .addOption(cacheOption())
    .action(writeBadge);
  addExamples(command, 'entropy badge', 'entropy badge --out docs/badge.svg');
}
