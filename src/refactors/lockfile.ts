import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Agent } from 'package-manager-detector';
import { groupBy, memoize } from '../model/collections.ts';
import { runCommand } from '../workspace/commands.ts';
import { git } from '../workspace/git.ts';
import { findPackageManager, lockfilesOf, REGISTRY_ENV } from '../workspace/package-manager.ts';
import { declaredRange, dependencyNames } from '../workspace/packages.ts';
import { folderOf, isWithin, joinPath } from '../workspace/paths.ts';
import type { Project } from '../workspace/project.ts';
import { workingTree, type Tree } from '../workspace/tree.ts';
import { withWorktree } from '../workspace/worktree.ts';
import type { Contents } from './editing/editor.ts';
import { refuse } from './editing/refusal.ts';
import type { Base } from './verify/step.ts';
import type { Trial } from './verify/trial.ts';
import { writeContents } from './write.ts';

const PNPM = 'pnpm install --lockfile-only --no-frozen-lockfile --ignore-scripts --prefer-offline';

/** Brings a lockfile in line with package.json, and runs no package's scripts. Yarn 1 can only do so by installing. */
const UPDATE: Partial<Record<Agent, string>> = {
  npm: 'npm install --package-lock-only --ignore-scripts --no-audit --no-fund --prefer-offline',
  pnpm: PNPM,
  'pnpm@6': PNPM,
  yarn: 'yarn install --ignore-scripts --ignore-engines --non-interactive --prefer-offline',
  'yarn@berry': 'yarn install --mode=update-lockfile',
  bun: 'bun install --lockfile-only --ignore-scripts',
};

/** Removing a package may leave another needed only for development, or only as an option or a peer. */
const FLAGS = ['dev', 'optional', 'devOptional', 'peer', 'true', 'false', '{}'];

const wordsOf = (lockfile: Buffer): string[] => lockfile.toString().split(/[\s,:"'()]+/);

/** A word that the old lockfile lacks is a new package, version or address: more than a removal. */
function addedWord(before: Buffer, after: Buffer): string | undefined {
  const known = new Set([...wordsOf(before), ...FLAGS]);
  return wordsOf(after).find((word) => !known.has(word));
}

/** The command for a lockfile, if it is one that we can update and read. */
async function commandFor(tree: Tree, lockfiles: readonly string[]): Promise<string> {
  if (lockfiles.length > 1) refuse(`There are two lockfiles, ${lockfiles.join(' and ')}.`);
  const { name, agent, lockfile } = await findPackageManager(tree, folderOf(lockfiles[0]!));
  const command = lockfile && !lockfile.endsWith('.lockb') ? UPDATE[agent] : undefined;
  return command ?? refuse(`entropy cannot update ${lockfiles[0]} with ${name}.`);
}

/** Why the package manager may fail in a worktree. Its output is not quoted, since that may hold a registry's token. */
function adviceFor({ packages }: Project): string {
  for (const { dir, manifest } of packages) {
    for (const name of dependencyNames(manifest)) {
      const place = /^(?:file|link|portal):(.*)/.exec(declaredRange(manifest, name) ?? '')?.[1];
      if (place && isWithin(joinPath(dir, place), '..'))
        return `${name} is installed from ${place}, outside the repository. Move it inside, and commit it.`;
    }
  }
  return 'Run it yourself to see why.';
}

/**
 * Gives the lockfiles that go with edited package.json files, as the repository's own package manager writes them.
 * It throws a `Refusal` unless only the removals change them.
 */
export function lockfileUpdater(trial: Trial, base: Base): (manifests: Contents) => Promise<Contents> {
  const { tree, settings } = base.project;

  /** In a worktree of its own, since an install would change the packages that the checks use. */
  const update = (lockfile: string, manifests: Contents): Promise<[Buffer, Buffer]> =>
    withWorktree(trial.checkout, trial.commit, async (checkout) => {
      trial.progress(`Updating ${lockfile}`);
      await git(checkout.root, ['read-tree', '--reset', '-u', base.tree]);
      const command = await commandFor(await workingTree(checkout), lockfilesOf(tree, folderOf(lockfile)));
      const original = readFileSync(path.join(checkout.root, lockfile));
      writeContents(checkout.root, manifests);
      const { exitCode } = await runCommand(command, {
        cwd: path.join(checkout.root, folderOf(lockfile)),
        timeoutSeconds: settings.timeoutSeconds,
        allowEnv: [...REGISTRY_ENV, ...settings.env],
        env: { YARN_ENABLE_IMMUTABLE_INSTALLS: 'false' },
      });
      if (exitCode !== 0) refuse(`"${command}" fails here, so ${lockfile} cannot follow. ${adviceFor(base.project)}`);
      return [original, readFileSync(path.join(checkout.root, lockfile))];
    });

  const checkSettled = memoize(async (lockfile: string) => {
    const [before, after] = await update(lockfile, new Map());
    if (!before.equals(after)) refuse(`The package manager rewrites ${lockfile} even with no change to package.json.`);
  });

  return async (manifests) => {
    const updated = new Map<string, Buffer>();
    for (const [lockfile, group] of groupBy(manifests, ([file]) => lockfilesOf(tree, folderOf(file))[0])) {
      if (!lockfile) continue;
      await checkSettled(lockfile);
      const [before, after] = await update(lockfile, new Map(group));
      if (addedWord(before, after))
        refuse(`The package manager would change more of ${lockfile} than the removal needs.`);
      updated.set(lockfile, after);
    }
    return updated;
  };
}
