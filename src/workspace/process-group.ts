import { fork, type ChildProcess, type ForkOptions } from 'node:child_process';
import { childScript } from './install.ts';

const running = new Set<ChildProcess>();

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
  running.add(child);
  child.on('exit', () => {
    running.delete(child);
    killGroup(child.pid);
  });
  return child;
}

/** For the child's side: the channel closes however the parent ends, SIGKILL included, and the group goes with it. */
export function endWithParent(): void {
  // A child of our own that is stuck in a loop would never see its channel close.
  process.on('disconnect', () => [...running, process].forEach(({ pid }) => killGroup(pid)));
  if (!process.connected) killGroup(process.pid);
}
