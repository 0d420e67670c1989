import { readFileSync } from 'node:fs';
import path from 'node:path';
import { formatterCommands } from '../workspace/formatters.ts';
import type { Project } from '../workspace/project.ts';
import type { Trial } from './verify/trial.ts';

const FILES_PER_COMMAND = 300;

export interface Formatter {
  /** Those of the base's files that the formatter leaves as they are. Formatting any other would bury the change. */
  tidyOnBase(files: readonly string[]): Promise<string[]>;
  /** Rewrites files in the worktree. */
  format(files: readonly string[]): Promise<void>;
}

export function findFormatter(trial: Trial, project: Project, baseTree: string): Formatter {
  const { root } = trial.checkout;
  const commands = project.settings.refactors.format ? formatterCommands(root, project.packages) : [];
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
