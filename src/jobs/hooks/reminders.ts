import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { hashOf } from '../../model/hash.ts';
import { saysFix } from '../../workspace/fix-commits.ts';
import { findCommit, type Repository } from '../../workspace/git.ts';
import { readCommits } from '../../workspace/history.ts';
import { loadSettings } from '../../workspace/settings.ts';
import { workingTree } from '../../workspace/tree.ts';
import { owedText, findOwedFixes, type OwedFix } from './owed.ts';

async function remind(repository: Repository, isDue: (owed: OwedFix) => boolean): Promise<string | undefined> {
  const folder = (await loadSettings(await workingTree(repository))).gaps.lessons;
  const fixes = (await findOwedFixes(repository, folder)).filter(isDue);
  return fixes.length > 0 ? owedText(fixes, folder) : undefined;
}

/** True the first time only. An empty file for each reminder needs no lock and cannot be damaged. */
function isFirstTime({ privateDir }: Repository, moment: string, { fix }: OwedFix): boolean {
  const file = path.join(privateDir, 'reminded', hashOf(moment, fix.subject, fix.files));
  if (existsSync(file)) return false;
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, '');
  return true;
}

/** For the commit that was just made. Git's hook and an agent's each get to say it once. */
export async function remindAfterCommit(repository: Repository, hook: 'git' | 'agent'): Promise<string | undefined> {
  const head = await findCommit(repository.root, 'HEAD');
  if (!head || !saysFix((await readCommits(repository.root, ['-1', head], { files: false }))[0]!.subject))
    return undefined;
  return remind(repository, (owed) => owed.fix.id === head && isFirstTime(repository, hook, owed));
}

export function remindAtStop(repository: Repository): Promise<string | undefined> {
  return remind(repository, (owed) => isFirstTime(repository, 'stop', owed));
}
