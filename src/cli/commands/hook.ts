import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import { messageOf, UserError } from '../../model/errors.ts';
import { addExamples } from '../options.ts';
import { print } from '../output.ts';

const ANSWERED = ['SessionStart', 'PostToolUse', 'Stop', 'post-commit'];

/** Claude Code's other events are accepted, and have no answer. */
const SILENT = ['PreToolUse', 'PreCompact', 'SessionEnd', 'SubagentStop', 'UserPromptSubmit', 'Notification'];

const plain = (name: string): string => name.replace(/[-_]/g, '').toLowerCase();

async function answer(typed: string): Promise<string | undefined> {
  const event = [...ANSWERED, ...SILENT].find((name) => plain(name) === plain(typed));
  if (!event) throw new UserError(`There is no hook event "${typed}". Choose from ${ANSWERED.join(', ')}.`);
  if (event === 'post-commit') {
    const { openRepository } = await import('../../workspace/git.ts');
    return (await import('../../jobs/hooks/reminders.ts')).remindAfterCommit(await openRepository('.'), 'git');
  }
  const { answerClaude } = await import('../../jobs/hooks/claude.ts');
  const reply = await answerClaude(event, process.stdin.isTTY ? '' : await text(process.stdin));
  return reply && JSON.stringify(reply);
}

async function hook(event: string): Promise<void> {
  try {
    print((await answer(event)) ?? '');
  } catch (error) {
    // To Claude Code, exit 2 means "do not stop": a fault of ours would hold the agent in a loop.
    console.error(`entropy: ${messageOf(error)}`);
    process.exitCode = 1;
  }
}

export function define(command: Command): void {
  command.argument('<event>', `${ANSWERED.join(', ')}; all but the last read Claude Code's JSON from standard input`);
  addExamples(command, `echo '{"source":"startup"}' | entropy hook SessionStart`, 'entropy hook post-commit').action(
    hook,
  );
}
