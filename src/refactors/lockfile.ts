import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Agent } from 'package-manager-detector';
import { groupBy } from '../model/collections.ts';
import { runCommand } from '../workspace/commands.ts';
import { git, type Repository } from '../workspace/git.ts';
import { findPackageManager, lockfilesOf, REGISTRY_ENV } from '../workspace/package-manager.ts';
import { folderOf } from '../workspace/paths.ts';
import { workingTree } from '../workspace/tree.ts';
import { withWorktree } from '../workspace/worktree.ts';
import type { Contents } from './editing/editor.ts';
import { refuse } from './editing/refusal.ts';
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

async function updateOne(trial: Trial, checkout: Repository, dir: string, manifests: Contents): Promise<Contents> {
  const tree = await workingTree(checkout);
  const lockfiles = lockfilesOf(tree, dir);
  const { name, agent, lockfile } = await findPackageManager(tree, folderOf(lockfiles[0]!));
  const command = UPDATE[agent];
  if (lockfiles.length > 1) refuse(`There are two lockfiles, ${lockfiles.join(' and ')}.`);
  if (!lockfile || !command || lockfile.endsWith('.lockb'))
    refuse(`entropy cannot update ${lockfiles[0]} with ${name}.`);
  const read = (): Buffer => readFileSync(path.join(checkout.root, lockfile));
  const update = async (): Promise<Buffer> => {
    trial.progress(`Updating ${lockfile}`);
    const { exitCode } = await runCommand(command, {
      cwd: path.join(checkout.root, folderOf(lockfile)),
      timeoutSeconds: trial.settings.timeoutSeconds,
      allowEnv: [...REGISTRY_ENV, ...trial.settings.env],
      env: { YARN_ENABLE_IMMUTABLE_INSTALLS: 'false' },
    });
    return exitCode === 0 ? read() : refuse(`"${command}" fails here, so ${lockfile} cannot follow.`);
  };
  const original = read();
  if (!(await update()).equals(original))
    refuse(`This ${name} rewrites ${lockfile} even with no change to package.json.`);
  writeContents(checkout.root, manifests);
  const updated = await update();
  if (addedWord(original, updated)) refuse(`${name} would change more of ${lockfile} than the removal needs.`);
  return new Map([[lockfile, updated]]);
}

/**
 * The lockfiles that go with edited package.json files, written by the repository's own package manager in a
 * worktree of their own. Throws a `Refusal` unless only the removals change them.
 */
export function updatedLockfiles(trial: Trial, baseTree: string, manifests: Contents): Promise<Contents> {
  return withWorktree(trial.checkout, trial.commit, async (checkout) => {
    await git(checkout.root, ['read-tree', '--reset', '-u', baseTree]);
    const tree = await workingTree(checkout);
    const updated = new Map<string, Buffer | null>();
    for (const [lockfile, group] of groupBy(manifests, ([file]) => lockfilesOf(tree, folderOf(file))[0])) {
      if (!lockfile) continue;
      for (const entry of await updateOne(trial, checkout, folderOf(lockfile), new Map(group))) updated.set(...entry);
    }
    return updated;
  });
}
