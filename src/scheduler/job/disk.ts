import { execFile } from 'node:child_process';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { sum } from '../../model/collections.ts';
import { hashOf } from '../../model/hash.ts';
import { ifUnlocked } from '../../workspace/lock.ts';
import { readAllStored, readStored, writeStored } from '../records.ts';
import { keyOf, type Target } from '../targets.ts';
import type { ClonePlace } from './job.ts';

const usageSchema = z.object({
  version: z.literal(1),
  folder: z.string().regex(/^\w[\w.-]*$/),
  kilobytes: z.number(),
  usedAt: z.number(),
  /** A run has not been published, so this clone holds the only copy of its branches and score history. */
  onlyCopy: z.boolean(),
  /** Only the git folder is left. */
  evicted: z.boolean().optional(),
});

type Usage = z.output<typeof usageSchema>;

/** The clones under a data folder, which several processes may share. */
export interface Clones {
  /** Runs `work` while no other process uses or evicts the repository's clone. */
  use<Result>(target: Target, signal: AbortSignal, work: (place: ClonePlace) => Promise<Result>): Promise<Result>;
  /** Notes a use, and evicts the clones that were used longest ago until all fit. Returns the kilobytes still over. */
  account(target: Target, use: { grew: boolean; onlyCopy?: boolean }): Promise<number>;
}

function folderOf(target: Target): string {
  const readable = target.name.replace(/\W+/g, '_').slice(-40);
  return `${readable.toLowerCase()}-${hashOf(keyOf(target))}`;
}

/** du also complains of files that it cannot read, and still gives the total. */
function kilobytesIn(dir: string): Promise<number> {
  return new Promise((resolve) => execFile('du', ['-sk', dir], (_error, stdout) => resolve(parseInt(stdout) || 0)));
}

export function clonesIn(dataDir: string, maxKilobytes: number): Clones {
  const locks = { root: dataDir, privateDir: dataDir };
  const dirOf = (folder: string): string => path.join(dataDir, 'clones', folder);
  const usageFile = (folder: string): string => path.join(dataDir, 'usage', `${folder}.json`);
  const placeOf = (folder: string): ClonePlace => ({
    gitDir: path.join(dirOf(folder), 'git'),
    workDir: path.join(dirOf(folder), 'work'),
  });

  /** Returns the kilobytes freed. */
  const evict = async (usage: Usage): Promise<number> => {
    const { folder, onlyCopy } = usage;
    await rm(onlyCopy ? placeOf(folder).workDir : dirOf(folder), { recursive: true, force: true, maxRetries: 3 });
    const kilobytes = onlyCopy ? await kilobytesIn(dirOf(folder)) : 0;
    if (onlyCopy) await writeStored(usageFile(folder), { ...usage, kilobytes, evicted: true });
    else await rm(usageFile(folder), { force: true });
    return usage.kilobytes - kilobytes;
  };

  return {
    async use(target, signal, work) {
      const folder = folderOf(target);
      while (!signal.aborted) {
        const done = await ifUnlocked(locks, folder, async () => ({ result: await work(placeOf(folder)) }));
        if (done) return done.result;
        await sleep(500);
      }
      throw signal.reason;
    },
    async account(target, { grew, onlyCopy }) {
      const folder = folderOf(target);
      const known = await readStored(usageSchema, usageFile(folder));
      const isSame = known && !known.evicted && !grew;
      const kilobytes = isSame ? known.kilobytes : await kilobytesIn(dirOf(folder));
      const use = { kilobytes, usedAt: Date.now(), onlyCopy: onlyCopy ?? known?.onlyCopy ?? false };
      await writeStored(usageFile(folder), { version: 1, folder, ...use });
      if (isSame) return 0;
      const all = await readAllStored(usageSchema, path.join(dataDir, 'usage'));
      let excess = sum(all.map((usage) => usage.kilobytes)) - maxKilobytes;
      for (const usage of all.filter(({ evicted }) => !evicted).sort((a, b) => a.usedAt - b.usedAt)) {
        if (excess <= 0) break;
        excess -= (await ifUnlocked(locks, usage.folder, () => evict(usage))) ?? 0;
      }
      return Math.max(0, excess);
    },
  };
}
