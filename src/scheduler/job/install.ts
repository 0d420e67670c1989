import { existsSync } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Policy } from '../../config/fleet.ts';
import { UserError } from '../../model/errors.ts';
import { hashOf } from '../../model/hash.ts';
import { runCommand } from '../../workspace/commands.ts';
import { frozenInstall } from '../../workspace/frozen-install.ts';
import { git, type Repository } from '../../workspace/git.ts';
import { findPackageManager, isOnPath, REGISTRY_ENV } from '../../workspace/package-manager.ts';
import { commitTree, type Tree } from '../../workspace/tree.ts';

/** Besides the lockfile, these decide what an install leaves. */
const INSTALL_INPUT = /(^|\/)(package\.json|\.npmrc|\.yarnrc(\.yml)?|bunfig\.toml|pnpm-workspace\.yaml)$|\.patch$/;

/** Caches stay with the clone: they count against the disk limit, and no repository can spoil another's. */
function cachesIn(dir: string): Record<string, string> {
  return {
    npm_config_cache: path.join(dir, 'npm'),
    npm_config_store_dir: path.join(dir, 'pnpm'),
    pnpm_config_store_dir: path.join(dir, 'pnpm'),
    YARN_GLOBAL_FOLDER: path.join(dir, 'yarn'),
    XDG_CACHE_HOME: path.join(dir, 'other'),
    BUN_INSTALL_CACHE_DIR: path.join(dir, 'bun'),
  };
}

function stampOf(tree: Tree, lockfile: string, policy: Policy): string {
  // Install scripts may build from any file.
  const inputs = [...tree.files].filter(
    ([file]) => policy.install === 'scripts' || file === lockfile || INSTALL_INPUT.test(file),
  );
  return hashOf(process.version, policy.install, inputs);
}

/** Installs a clone's dependencies from its lockfile, unless they are there already. Returns why it did not, if it cannot. */
export async function installDependencies(
  repository: Repository,
  workDir: string,
  policy: Policy,
): Promise<string | undefined> {
  const tree = await commitTree(repository, 'HEAD');
  if (policy.install === 'off' || !tree.files.has('package.json')) return undefined;
  const manager = await findPackageManager(tree);
  if (!manager.lockfile) return 'There is no lockfile, so no dependencies were installed.';
  const stampFile = path.join(workDir, 'installed');
  const stamp = stampOf(tree, manager.lockfile, policy);
  if (existsSync(stampFile) && (await readFile(stampFile, 'utf8')) === stamp) return undefined;
  if (!isOnPath(manager.name)) {
    throw new UserError(
      `${manager.lockfile} needs ${manager.name}, which is not on PATH. Install it, or set "install: off".`,
    );
  }
  await rm(stampFile, { force: true });
  await git(repository.root, ['clean', '-ffdxq']);
  const command = frozenInstall(manager, policy.install === 'scripts');
  const { exitCode, output } = await runCommand(command, {
    cwd: repository.root,
    timeoutSeconds: policy.timeoutMinutes * 60,
    allowEnv: [...REGISTRY_ENV, ...policy.allowEnv],
    env: { ...cachesIn(path.join(workDir, 'cache')), npm_config_audit: 'false', npm_config_update_notifier: 'false' },
  });
  if (exitCode !== 0) {
    // The registry may be down, so this is tried again.
    throw new Error(
      `"${command.join(' ')}" failed. To go on without dependencies, set "install: off".\n${output.trim().slice(-1500)}`,
    );
  }
  await writeFile(stampFile, stamp);
  return undefined;
}
