import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { groupBy } from '../../model/collections.ts';
import { messageOf, UserError } from '../../model/errors.ts';

/** The resident memory of a process and all its descendants. A heap limit alone would miss native tools and tests. */
export async function treeMemoryMb(root: number): Promise<number> {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'pid=,ppid=,rss='], { maxBuffer: Infinity }).catch(
    (error: unknown) => {
      throw new UserError(`Cannot run ps, which enforces the memory limit (${messageOf(error)}). Install procps.`);
    },
  );
  const processes = [...stdout.matchAll(/(\d+) +(\d+) +(\d+)/g)].map(([, pid, parent, kilobytes]) => ({
    pid: Number(pid),
    parent: Number(parent),
    kilobytes: Number(kilobytes),
  }));
  const children = groupBy(processes, ({ parent }) => parent);
  const tree = new Set(processes.filter(({ pid }) => pid === root));
  let total = 0;
  for (const { pid, kilobytes } of tree) {
    total += kilobytes;
    for (const child of children.get(pid) ?? []) tree.add(child);
  }
  return total / 1024;
}
