import { mkdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import path from 'node:path';
import { onExit } from 'signal-exit';

const HEARTBEAT_MS = 10_000;
/** Long enough for a holder that is busy in synchronous work. */
const ABANDONED_AFTER_MS = 15 * 60_000;

const mine = new Set<string>();

/** Writes a file which says that this process holds something. `tidy` runs on release, on exit and on Ctrl-C. */
export function claim(file: string, subject = '', tidy?: () => void): () => void {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, [hostname(), process.pid, subject].join('\n'));
  mine.add(file);
  const heartbeat = setInterval(() => {
    if (statSync(file, { throwIfNoEntry: false })) utimesSync(file, new Date(), new Date());
  }, HEARTBEAT_MS).unref();
  const release = (): void => {
    clearInterval(heartbeat);
    tidy?.();
    rmSync(file, { force: true });
    mine.delete(file);
  };
  const forget = onExit(release);
  return () => {
    forget();
    release();
  };
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Reads a claim. One that is not `held` was left by a process that was killed. */
export function readClaim(file: string): { held: boolean; subject: string } | undefined {
  try {
    const [host, pid, subject = ''] = readFileSync(file, 'utf8').split('\n');
    const fresh = Date.now() - statSync(file).mtimeMs < ABANDONED_AFTER_MS;
    if (Number(pid) === process.pid && host === hostname()) return { held: mine.has(file), subject };
    return { held: fresh && (host !== hostname() || isRunning(Number(pid))), subject };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}
