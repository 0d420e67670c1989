import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { groupBy } from '../../model/collections.ts';
import { messageOf, UserError } from '../../model/errors.ts';

export interface RunningProcess {
  pid: number;
  parent: number;
  /** Resident memory. */
  kilobytes: number;
}

/** A process and all its descendants, whichever process group they are in. */
export async function processTree(root: number | undefined): Promise<RunningProcess[]> {
  const listing = promisify(execFile)('ps', ['-A', '-o', 'pid=,ppid=,rss='], { maxBuffer: Infinity });
  const { stdout } = await listing.catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
    throw new UserError(`Cannot run ps, which enforces the memory limit (${messageOf(error)}). Install procps.`);
  });
  const processes = [...stdout.matchAll(/(\d+) +(\d+) +(\d+)/g)].map(([, pid, parent, kilobytes]) => ({
    pid: Number(pid),
    parent: Number(parent),
    kilobytes: Number(kilobytes),
  }));
  const children = groupBy(processes, ({ parent }) => parent);
  const tree = new Set(processes.filter(({ pid }) => pid === root));
  for (const { pid } of tree) for (const child of children.get(pid) ?? []) tree.add(child);
  return [...tree];
}
