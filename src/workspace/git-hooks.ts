import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { tryGit, type Repository } from './git.ts';

/** Our own git calls override `core.hooksPath` on the command line, so that value is passed over. */
export async function configuredHooksFolder({ root }: Repository): Promise<string | undefined> {
  const values = await tryGit(root, ['config', '--show-scope', '--type=path', '--get-all', 'core.hooksPath']);
  const line = values?.split('\n').findLast((value) => !value.startsWith('command\t'));
  return line && path.resolve(root, line.slice(line.indexOf('\t') + 1));
}

/** Where git looks for a hook, whether or not it is there. */
export async function hookFile(repository: Repository, hook: string): Promise<string> {
  const folder = (await configuredHooksFolder(repository)) ?? path.join(repository.privateDir, '..', 'hooks');
  return path.join(folder, hook);
}

/** Git passes over a hook that is not executable. */
export function isActiveHook(file: string): boolean {
  return existsSync(file) && (process.platform === 'win32' || (statSync(file).mode & 0o100) !== 0);
}
