import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { chown, mkdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createBirpc } from 'birpc';
import { sum } from '../../model/collections.ts';
import { messageOf } from '../../model/errors.ts';
import { hashOf } from '../../model/hash.ts';
import { scrubbedEnv } from '../../workspace/environment.ts';
import { REGISTRY_ENV } from '../../workspace/package-manager.ts';
import { forkGroup, killGroup } from '../../workspace/process-group.ts';
import type { Failure, Order, Performer, Success, Supervisor } from './job.ts';
import { processTree } from './process-tree.ts';
import type { Supervision } from './supervisor.ts';

/** Lets a job reach git remotes and GitHub as the worker does. The repository's own code sees none of these. */
const FOR_THE_JOB = /^(GITHUB_API_URL|GIT_(SSH.*|SSL.*|CONFIG_.*)|SSH_AUTH_SOCK|NODE_USE_ENV_PROXY)$/;

const WATCH_MS = 1000;
const LAST_WORDS = 1500;
/** After SIGTERM, git removes its lock files and the job its worktrees. */
const CLEAN_UP_MS = 5000;

export interface JobProcess extends Order, Supervision {
  /** Ends the job early. */
  signal: AbortSignal;
  /** Runs the job as this user and group, who cannot read the worker's environment or key. */
  uid?: number;
}

function environmentFor({ job, place, uid }: JobProcess, scratch: string): NodeJS.ProcessEnv {
  const reach = Object.entries(process.env).filter(([name]) => FOR_THE_JOB.test(name));
  const HOME = job.target.kind === 'path' ? scratch : place.workDir;
  const home = uid === undefined ? {} : { HOME, XDG_CACHE_HOME: undefined, XDG_DATA_HOME: undefined };
  return {
    ...scrubbedEnv([...REGISTRY_ENV, ...job.policy.allowEnv]),
    ...Object.fromEntries(reach),
    ...home,
    TMPDIR: scratch,
  };
}

const overLimit = (error: string): Failure => ({ outcome: 'failed', error, passing: false });

/** Resolves when the job breaks a limit, and rejects when `signal` ends the watch. */
async function watchLimits({ job, excusedMs }: JobProcess, pid: number, signal: AbortSignal): Promise<Failure> {
  const { timeoutMinutes, memoryMb } = job.policy;
  const started = performance.now();
  while (performance.now() - started - excusedMs() < timeoutMinutes * 60_000) {
    await sleep(WATCH_MS, undefined, { signal });
    // A heap limit would miss native tools and the repository's tests.
    if (sum((await processTree(pid)).map(({ kilobytes }) => kilobytes)) > memoryMb * 1024) {
      return overLimit(`The job used more than ${memoryMb} MB of memory. Raise memoryMb for this repository.`);
    }
  }
  return overLimit(`The job took more than ${timeoutMinutes} minutes. Raise timeoutMinutes for this repository.`);
}

/** Resolves when the process ends, with what to say if that was a crash. */
function exitOf(child: ChildProcess): Promise<string> {
  let said = '';
  child.stderr?.setEncoding('utf8').on('data', (text: string) => (said = (said + text).slice(-LAST_WORDS)));
  return once(child, 'exit').then(
    ([code, signal]) => `The job's process ended with ${signal ?? `exit ${code}`}.\n${said}`.trim(),
    (error: unknown) => `The job's process did not start: ${messageOf(error)}`,
  );
}

/** Descendants that hang, or that left the job's process group, would not notice its end. */
async function endTree(child: ChildProcess, exited: Promise<unknown>): Promise<void> {
  if (child.exitCode !== null || child.signalCode !== null) return;
  const tree = await processTree(child.pid).finally(() => killGroup(child.pid, 'SIGTERM'));
  await Promise.race([exited, sleep(CLEAN_UP_MS, undefined, { ref: false })]);
  for (const { pid } of tree) killGroup(pid);
  await exited;
}

async function supervise(options: JobProcess, scratch: string): Promise<Success | Failure> {
  const { job, place, address, bot, uid } = options;
  const child = forkGroup('job', [], {
    cwd: scratch,
    env: environmentFor(options, scratch),
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    uid,
    gid: uid,
  });
  const exited = exitOf(child);
  const performer = createBirpc<Performer, Supervisor>(options.supervisor, {
    // A message to a process that has just ended is lost, and its exit is reported instead.
    post: (message) => child.send(message, () => undefined),
    on: (listener) => child.on('message', listener),
    timeout: -1,
  });
  const over = new AbortController();
  try {
    return await Promise.race([
      performer.perform({ job, place, address, bot }),
      watchLimits(options, child.pid!, AbortSignal.any([options.signal, over.signal])),
      exited.then((error): Failure => ({ outcome: 'failed', error, passing: true })),
    ]);
  } finally {
    over.abort();
    await endTree(child, exited);
  }
}

/** Runs a job in a child process, so that whatever the repository does, this process stays free to renew its locks. */
export async function runInProcess(options: JobProcess): Promise<Success | Failure> {
  const { job, place, uid } = options;
  // The name is fixed, so that the repository's next job clears what a killed worker left.
  const scratch = path.join(tmpdir(), `entropy-job-${hashOf(place.workDir).slice(0, 10)}`);
  const clear = (): Promise<void> => rm(scratch, { recursive: true, force: true, maxRetries: 5 });
  await clear();
  await mkdir(scratch, { mode: 0o700 });
  const cloned = job.target.kind === 'path' ? [] : [place.gitDir, place.workDir];
  for (const dir of cloned) await mkdir(dir, { recursive: true });
  if (uid !== undefined) for (const dir of [scratch, ...cloned]) await chown(dir, uid, uid);
  return supervise(options, scratch).finally(clear);
}
