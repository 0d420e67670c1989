import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import path from 'node:path';
import { z } from 'zod';
import type { Approval } from '../../model/review.ts';
import { parseStored } from '../../store/stored-format.ts';
import { git, resolveCommit, tryGit, type Repository } from '../../workspace/git.ts';
import type { Change } from './change.ts';

const recordSchema = z.object({ version: z.literal(1), commit: z.string(), by: z.string(), at: z.string() });

export type ApprovalRecord = z.output<typeof recordSchema>;

/** In git's own folder, where no commit can put one. A file for each commit. */
function approvalsDir(repository: Repository): string {
  const dir = path.join(repository.privateDir, 'approvals');
  mkdirSync(dir, { recursive: true });
  return dir;
}

/** Records that the person at this machine has reviewed HEAD. */
export async function approveHead(repository: Repository): Promise<ApprovalRecord> {
  const commit = await resolveCommit(repository.root, 'HEAD');
  const by = (await tryGit(repository.root, ['config', 'user.name'])) || userInfo().username;
  const record = { version: 1 as const, commit, by, at: new Date().toISOString() };
  writeFileSync(path.join(approvalsDir(repository), commit), `${JSON.stringify(record)}\n`);
  return record;
}

/** The approval of the head, or else of the change's newest commit that has one. */
export async function readApproval({ repository, start, head }: Change): Promise<Approval> {
  const dir = approvalsDir(repository);
  const approved = new Set(readdirSync(dir));
  const commits = [head, ...(await git(repository.root, ['rev-list', `${start}..${head}`, '--'])).split('\n')];
  const commit = commits.find((one) => approved.has(one));
  if (!commit) return { state: 'missing' };
  const file = path.join(dir, commit);
  const { by } = parseStored(recordSchema, readFileSync(file, 'utf8'), file);
  return { state: commit === head ? 'approved' : 'stale', by, commit };
}
