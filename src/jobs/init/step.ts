import type { Tree } from '../../workspace/tree.ts';

export interface InitContext {
  /** The working tree, with what earlier steps wrote. */
  tree: Tree;
  progress(step: string): void;
}

export interface FileChange {
  /** Relative to the repository, or absolute for a file in git's own folder. */
  file: string;
  /**
   * Takes the file's text (undefined when there is no such file) with LF line ends and no byte-order mark; both are
   * restored on writing. It may only add to the text. Returning the text as it came leaves the file alone.
   */
  edit(current: string | undefined): string | undefined;
  executable?: boolean;
}

export interface StepPlan {
  changes: FileChange[];
  /** What the step found, shown before its question. */
  found?: string;
  /** What is left for the user to do, a sentence each, shown at the end if the step changed something. */
  next?: string[];
}

/** One part of `entropy init`. It only plans: the runner shows, asks and writes. */
export interface InitStep {
  /** The word that `--only` and `--skip` take. */
  name: string;
  /** Asked on a terminal, such as "Lint each commit?". */
  question: string;
  /** The default answer, which `--yes` takes. Default: yes. `--only` and `--with` run a step whatever this says. */
  suggested?(context: InitContext): boolean | Promise<boolean>;
  plan(context: InitContext): StepPlan | Promise<StepPlan>;
}

/** Writes a file unless there is one. */
export function newFile(file: string, text: string): FileChange {
  return { file, edit: (current) => current ?? text };
}
