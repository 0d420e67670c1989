import type { Command } from 'commander';
import { addExamples, cacheOption, dirArgument, formatOption } from '../options.ts';
import { print, printJson, withProgress } from '../output.ts';

async function graph(dir: string, { format, cache }: { format: string; cache: boolean }): Promise<void> {
  const { openRepository } = await import('../../workspace/git.ts');
  const { drawRepository } = await import('../../jobs/graph.ts');
  const { renderDot, renderMermaid } = await import('../../reports/diagram.ts');
  const repository = await openRepository(dir);
  const drawn = await withProgress((progress) => drawRepository(repository, { cache, progress }));
  if (format === 'json') printJson({ version: 1, ...drawn });
  else print(format === 'dot' ? renderDot(drawn) : renderMermaid(drawn));
  if (drawn.inferred)
    console.error('The settings name no layers, so these are the ones that "entropy init" would propose.');
  if (drawn.complete) return;
  console.error('The scan is incomplete, so imports may be missing. "entropy scan" says why.');
  process.exitCode = 2;
}

export function define(command: Command): void {
  command
    .addArgument(dirArgument())
    .addOption(cacheOption())
    .addOption(formatOption(['mermaid', 'dot', 'json']));
  addExamples(command, 'entropy graph > layers.mmd', 'entropy graph --format dot | dot -Tsvg > layers.svg').action(
    graph,
  );
}
