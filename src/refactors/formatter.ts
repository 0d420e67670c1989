import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Project } from '../workspace/project.ts';
import type { Trial } from './verify/trial.ts';

/** Each formatter's package, and the command that rewrites the files named after it. */
const FORMATTERS: Record<string, string[]> = {
  prettier: ['prettier', '--write', '--ignore-unknown'],
  '@biomejs/biome': ['biome', 'format', '--write', '--no-errors-on-unmatched'],
  oxfmt: ['oxfmt'],
  dprint: ['dprint', 'fmt'],
};

const FILES_PER_COMMAND = 300;

export interface Formatter {
  /** Those of the base's files that the formatter leaves as they are. Formatting any other would bury the change. */
  tidyOnBase(files: readonly string[]): Promise<string[]>;
  /** Rewrites files in the worktree. */
  format(files: readonly string[]): Promise<void>;
}

/** The formatters that the repository declares and has installed. */
export function findFormatter(trial: Trial, project: Project, baseTree: string): Formatter {
  const { root } = trial.checkout;
  const declared = project.packages.flatMap(({ manifest }) =>
    Object.keys({ ...(manifest['dependencies'] as object), ...(manifest['devDependencies'] as object) }),
  );
  const commands = Object.entries(FORMATTERS)
    .filter(
      ([name, [program]]) => declared.includes(name) && existsSync(path.join(root, 'node_modules/.bin', program!)),
    )
    .flatMap(([, command]) => (project.settings.refactors.format ? [command] : []));
  const isTidy = new Map<string, boolean>();
  const read = (file: string): Buffer => readFileSync(path.join(root, file));

  async function format(files: readonly string[]): Promise<void> {
    for (let start = 0; start < files.length; start += FILES_PER_COMMAND) {
      const paths = files.slice(start, start + FILES_PER_COMMAND).map((file) => `./${file}`);
      for (const command of commands) await trial.run([...command, ...paths]);
    }
  }

  async function tidyOnBase(files: readonly string[]): Promise<string[]> {
    if (commands.length === 0) return [];
    const unknown = files.filter((file) => !isTidy.has(file) && project.tree.files.has(file));
    await trial.show(baseTree);
    const before = unknown.map(read);
    await format(unknown);
    for (const [index, file] of unknown.entries()) isTidy.set(file, read(file).equals(before[index]!));
    return files.filter((file) => isTidy.get(file) ?? true);
  }

  return { format, tidyOnBase };
}
