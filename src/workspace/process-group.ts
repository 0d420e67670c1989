import { fork, type ChildProcess, type ForkOptions } from 'node:child_process';
import { childScript } from './install.ts';

/** Ends a child that `forkGroup` started, and everything that it started in turn. */
export function killGroup(pid: number | undefined, signal: NodeJS.Signals = 'SIGKILL'): void {
  try {
    if (pid) process.kill(process.platform === 'win32' ? pid : -pid, signal);
  } catch {
    // The group has already ended.
  }
}

/** Starts `src/children/NAME.ts` as the leader of a new process group, which ends with it. */
export function forkGroup(name: string, args: readonly string[], options: ForkOptions): ChildProcess {
  const child = fork(childScript(name), args, { detached: true, execArgv: [], ...options });
  child.on('exit', () => killGroup(child.pid));
  return child;
}

/** For the child's side: the channel closes however the parent ends, SIGKILL included, and the group goes with it. */
export function endWithParent(): void {
  process.on('disconnect', () => killGroup(process.pid));
  if (!process.connected) killGroup(process.pid);
}
