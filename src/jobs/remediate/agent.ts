import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import path from 'node:path';
import type { Settings } from '../../config/schema.ts';
import type { AgentRole, Failure } from '../../model/remediation.ts';
import { runCommand, type CommandResult } from '../../workspace/commands.ts';
import { git, type Repository } from '../../workspace/git.ts';
import { OUR_IDENTITY } from '../../workspace/own-branches.ts';
import { withScratchFolder } from '../../workspace/scratch.ts';

export interface AgentCall {
  role: AgentRole;
  command: string;
  prompt: string;
  settings: Settings;
  timeoutSeconds: number;
}

/** The agent keeps its home folder, where its own login is, but neither git nor `gh` looks there for theirs. */
export function runAgent(
  cwd: string,
  { role, command, prompt, settings, timeoutSeconds }: AgentCall,
): Promise<CommandResult> {
  return withScratchFolder('empty', (empty) =>
    runCommand(command, {
      cwd,
      timeoutSeconds,
      input: prompt,
      allowEnv: [...settings.env, ...settings.remediate.env],
      env: {
        ...OUR_IDENTITY,
        GIT_CONFIG_GLOBAL: devNull,
        GIT_CONFIG_NOSYSTEM: '1',
        GH_CONFIG_DIR: empty,
        ENTROPY_ROLE: role,
      },
    }),
  );
}

/**
 * A worktree shares its repository's branches, stash, hooks, remotes and any token in its config. So while an agent
 * works, the worktree is a throwaway repository that borrows only the objects. What counts afterwards is the files.
 */
export async function withOwnRepository<Result>(
  checkout: Repository,
  commit: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const shared = path.dirname(checkout.privateDir);
  const dotGit = path.join(checkout.root, '.git');
  const link = readFileSync(dotGit);
  const format = await git(checkout.root, ['rev-parse', '--show-object-format']);
  try {
    rmSync(dotGit);
    await git(checkout.root, ['init', '--quiet', '--template=', '--initial-branch=task', `--object-format=${format}`]);
    writeFileSync(path.join(dotGit, 'objects/info/alternates'), `${path.join(shared, 'objects')}\n`);
    for (const name of ['shallow', 'info/exclude'].filter((file) => existsSync(path.join(shared, file)))) {
      cpSync(path.join(shared, name), path.join(dotGit, name));
    }
    await git(checkout.root, ['update-ref', 'HEAD', commit]);
    await git(checkout.root, ['read-tree', commit]);
    return await work();
  } finally {
    rmSync(dotGit, { recursive: true, force: true, maxRetries: 5 });
    mkdirSync(checkout.root, { recursive: true });
    writeFileSync(dotGit, link);
  }
}

const MAX_OUTPUT = 6000;

/** The end of a command's output, where runners sum up. */
export const tailOf = ({ output }: CommandResult): string => output.slice(-MAX_OUTPUT).trim();

export function agentFailure(result: CommandResult, { role, timeoutSeconds }: AgentCall): Failure | undefined {
  if (result.timedOut) {
    return { cause: 'timed-out', message: `The ${role} was ended after ${Math.round(timeoutSeconds)} seconds.` };
  }
  if (result.exitCode === 0) return undefined;
  return {
    cause: 'agent-failed',
    message: `The ${role}'s command failed with exit ${result.exitCode}.`,
    detail: tailOf(result),
  };
}

/** An unknown command is not asked for its version, since it might take that for a task. */
export async function agentVersion(cwd: string, settings: Settings): Promise<string> {
  const { agent = '', versionCommand } = settings.remediate;
  const known = /^(claude|codex)\s/.exec(`${agent} `)?.[1];
  const command = versionCommand ?? (known && `${known} --version`);
  const result = command ? await runCommand(command, { cwd, timeoutSeconds: 30 }) : undefined;
  return result?.exitCode === 0 ? result.stdout.trim().split('\n')[0]!.slice(0, 100) : 'unknown';
}
