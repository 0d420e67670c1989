import { existsSync } from 'node:fs';
import path from 'node:path';
import { runCommand } from './commands.ts';
import { dependencyNames, readPackages } from './packages.ts';
import type { Package } from './project.ts';
import { loadSettings } from './settings.ts';
import type { Tree } from './tree.ts';

/** Each formatter's package, and the command that rewrites the files named after it. */
const FORMATTERS: Record<string, string[]> = {
  prettier: ['prettier', '--write', '--ignore-unknown'],
  '@biomejs/biome': ['biome', 'format', '--write', '--no-errors-on-unmatched'],
  oxfmt: ['oxfmt'],
  dprint: ['dprint', 'fmt'],
};

/** The commands of the formatters that the repository declares and has installed. */
export function formatterCommands(root: string, packages: readonly Package[]): string[][] {
  const declared = packages.flatMap(({ manifest }) => dependencyNames(manifest));
  return Object.entries(FORMATTERS)
    .filter(
      ([name, [program]]) => declared.includes(name) && existsSync(path.join(root, 'node_modules/.bin', program!)),
    )
    .map(([, command]) => command);
}

/** Puts files that entropy wrote whole in the repository's style. If a formatter fails, they stay valid as written. */
export async function formatOwnFiles(tree: Tree, files: readonly string[]): Promise<void> {
  if (files.length === 0) return;
  for (const command of formatterCommands(tree.root, (await readPackages(tree)).all)) {
    const { timeoutSeconds } = await loadSettings(tree);
    await runCommand([...command, ...files.map((file) => `./${file}`)], { cwd: tree.root, timeoutSeconds });
  }
}
