import type { Settings } from '../../config/schema.ts';
import { analyse, type Analysis } from '../../scanners/scan.ts';
import { startChild, type Child } from '../../workspace/child.ts';
import { runCommand, type CommandResult } from '../../workspace/commands.ts';
import { INSTALL_PATHS, linkDependencies } from '../../workspace/dependencies.ts';
import { git, type Repository } from '../../workspace/git.ts';
import { withWorktree } from '../../workspace/worktree.ts';
import type { CompilerError } from './type-errors.ts';

export interface TrialOptions {
  /** The checkout whose installed packages are used. */
  dependenciesFrom: Repository;
  progress?: (step: string) => void;
}

/** A temporary worktree in which one tree after another is tried. */
export interface Trial {
  checkout: Repository;
  /** Its HEAD, which never moves. */
  commit: string;
  settings: Settings;
  progress(step: string): void;
  /** Puts exactly this tree's files on disk, discarding whatever was written since. */
  show(tree: string): Promise<void>;
  /** Runs the repository's code on whatever is on disk. */
  run(command: string | readonly string[], dir?: string): Promise<CommandResult>;
  scan(tree: string): Promise<Analysis>;
  typeErrors(tree: string, files: readonly string[]): Promise<CompilerError[]>;
}

/** pnpm takes a copied node_modules for an outdated one, and would install before each script. */
const NO_INSTALL = { npm_config_verify_deps_before_run: 'false', pnpm_config_verify_deps_before_run: 'false' };

const TYPE_CHECK_MEMORY = '--max-old-space-size=4096';

function openTrial(
  checkout: Repository,
  commit: string,
  settings: Settings,
  options: TrialOptions,
): Trial & { close(): void } {
  const { timeoutSeconds } = settings;
  let typeChecker: Child<readonly string[], CompilerError[]> | undefined;
  let scanned: { tree: string; analysis: Analysis } | undefined;
  const show = async (tree: string): Promise<void> => {
    await git(checkout.root, ['read-tree', '--reset', '-u', '--no-sparse-checkout', '--no-recurse-submodules', tree]);
    await git(checkout.root, ['clean', '-ffdxq', ...INSTALL_PATHS.map((name) => `--exclude=**/${name}`)]);
  };
  const close = (): void => {
    typeChecker?.stop();
    typeChecker = undefined;
  };
  return {
    checkout,
    commit,
    settings,
    show,
    close,
    progress: (step) => options.progress?.(step),
    run(command, dir = '') {
      const cwd = `${checkout.root}/${dir}`;
      return runCommand(command, { cwd, timeoutSeconds, allowEnv: settings.env, env: NO_INSTALL });
    },
    async scan(tree) {
      await show(tree);
      if (scanned?.tree !== tree) scanned = { tree, analysis: await analyse(checkout, { settings }) };
      return scanned.analysis;
    },
    async typeErrors(tree, files) {
      await show(tree);
      typeChecker ??= startChild('type-check', {
        cwd: checkout.root,
        timeoutSeconds,
        nodeOptions: [TYPE_CHECK_MEMORY],
      });
      return typeChecker.ask(files).catch((error: unknown) => {
        close();
        throw error;
      });
    },
  };
}

export function withTrial<Result>(
  commit: string,
  settings: Settings,
  options: TrialOptions,
  work: (trial: Trial) => Promise<Result>,
): Promise<Result> {
  options.progress?.('Preparing a worktree');
  return withWorktree(options.dependenciesFrom, commit, async (checkout) => {
    await linkDependencies(options.dependenciesFrom, checkout);
    const trial = openTrial(checkout, commit, settings, options);
    return work(trial).finally(trial.close);
  });
}
