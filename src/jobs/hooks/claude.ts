import { existsSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../model/errors.ts';
import { blockersOf } from '../../model/scan-result.ts';
import { openRepository, type Repository } from '../../workspace/git.ts';

/** The fields of Claude Code's hook input that we read. */
interface Payload {
  cwd?: string;
  tool_name?: string;
  tool_input?: { file_path?: unknown; command?: unknown };
  stop_hook_active?: boolean;
}

/** Claude Code's limit for a string in a hook's answer. */
const MAX_TEXT = 10_000;

const COMMITS = /\bgit\b.*\b(commit|revert)\b/s;

function parsePayload(input: string): Payload {
  try {
    return Object(JSON.parse(input.trim() || '{}')) as Payload;
  } catch {
    throw new UserError('The input of a Claude Code hook must be one JSON object.');
  }
}

/** Outside a repository there is nothing to say, and that is no fault. */
async function repositoryAt(folder: string): Promise<Repository | undefined> {
  try {
    return await openRepository(folder);
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

function fit(text: string): string {
  return text.length <= MAX_TEXT ? text : `${text.slice(0, text.lastIndexOf('\n', MAX_TEXT - 20))}\n(Cut to fit.)`;
}

function asContext(hookEventName: string, text: string | undefined): object | undefined {
  return text ? { hookSpecificOutput: { hookEventName, additionalContext: fit(text) } } : undefined;
}

async function afterEdit(file: string, cwd: string): Promise<string | undefined> {
  if (!existsSync(file)) return undefined;
  const [project, repository, { lintFiles }] = await Promise.all([
    repositoryAt(cwd),
    repositoryAt(path.dirname(file)),
    import('../../scanners/lint/lint.ts'),
  ]);
  // The file may be in a linked worktree. Another repository's settings are not ours to run.
  if (!repository || repository.privateDir !== project?.privateDir) return undefined;
  const { result } = await lintFiles(repository, [file]);
  const findings = result.findings.filter(({ severity }) => severity !== 'info');
  if (findings.length === 0 && result.complete) return undefined;
  const { renderCompact } = await import('../../reports/findings/compact.ts');
  const diagnostics = blockersOf(result);
  return `entropy checked the file that you edited. Fix what your change caused:\n${renderCompact({ ...result, findings, diagnostics })}`;
}

async function afterTool({ tool_name: tool, tool_input: input }: Payload, cwd: string): Promise<string | undefined> {
  if (typeof input?.file_path === 'string' && tool !== 'Read')
    return afterEdit(path.resolve(cwd, input.file_path), cwd);
  const repository = typeof input?.command === 'string' && COMMITS.test(input.command) && (await repositoryAt(cwd));
  return repository ? (await import('./reminders.ts')).remindAfterCommit(repository, 'agent') : undefined;
}

async function atStart(cwd: string): Promise<string | undefined> {
  const repository = await repositoryAt(cwd);
  const [{ briefing }, { workingTree }] = await Promise.all([
    import('./briefing.ts'),
    import('../../workspace/tree.ts'),
  ]);
  return repository && briefing(await workingTree(repository));
}

async function atStop({ stop_hook_active: isRepeat }: Payload, cwd: string): Promise<object | undefined> {
  const repository = isRepeat ? undefined : await repositoryAt(cwd);
  const reason = repository && (await (await import('./reminders.ts')).remindAtStop(repository));
  return reason ? { decision: 'block', reason: fit(reason) } : undefined;
}

/** The one JSON object to print, if any. Events that cannot carry context get none. */
export async function answerClaude(event: string, input: string): Promise<object | undefined> {
  const payload = parsePayload(input);
  const cwd = typeof payload.cwd === 'string' ? payload.cwd : process.cwd();
  if (event === 'SessionStart') return asContext(event, await atStart(cwd));
  if (event === 'PostToolUse') return asContext(event, await afterTool(payload, cwd));
  return event === 'Stop' ? atStop(payload, cwd) : undefined;
}
