import { resolveCommand } from 'package-manager-detector';
import type { PackageManager } from './package-manager.ts';

/** The install that follows the lockfile and changes nothing in it. */
export function frozenInstall({ agent, name }: PackageManager, scripts: boolean): string[] {
  const { command, args } = resolveCommand(agent, 'frozen', [])!;
  if (scripts || name === 'deno') return [command, ...args];
  return [command, ...args, agent === 'yarn@berry' ? '--mode=skip-build' : '--ignore-scripts'];
}
