import { parseTypedJson } from '../../../config/typed-json.ts';
import { UserError } from '../../../model/errors.ts';
import type { Tree } from '../../../workspace/tree.ts';
import { entropyCommand } from '../hook-script.ts';
import { withJsonValue } from '../json-edit.ts';
import type { InitStep } from '../step.ts';

export const CLAUDE_SETTINGS = '.claude/settings.json';

/** With no matcher, SessionStart also runs after compaction. Bash is there for commits. */
export const CLAUDE_HOOKS = { SessionStart: undefined, PostToolUse: 'Edit|MultiEdit|Write|Bash', Stop: undefined };

/** Hooks run in whichever folder the agent has moved to. */
function claudeCommand(tree: Tree, event: string): string {
  const command = entropyCommand(tree);
  return `${command.includes('/') ? `"$CLAUDE_PROJECT_DIR"/${command}` : command} hook ${event}`;
}

/** The groups of hooks that Claude Code's settings have for an event. */
function groupsFor(text: string, event: string): unknown[] {
  const groups: unknown = Object(Object(parseTypedJson(text, CLAUDE_SETTINGS)).hooks)[event] ?? [];
  if (Array.isArray(groups)) return groups;
  throw new UserError(`${CLAUDE_SETTINGS}: hooks.${event} must be a list. Correct it.`);
}

export function hasClaudeHook(text: string, event: string): boolean {
  return /entropy\S* hook /.test(JSON.stringify(groupsFor(text.trim() || '{}', event)));
}

function withClaudeHooks(tree: Tree, current: string | undefined): string {
  let text = current?.trim() ? current : '{}\n';
  for (const [event, matcher] of Object.entries(CLAUDE_HOOKS)) {
    if (hasClaudeHook(text, event)) continue;
    const group = { matcher, hooks: [{ type: 'command', command: claudeCommand(tree, event), timeout: 60 }] };
    text = withJsonValue(text, ['hooks', event, -1], group);
  }
  return text;
}

export const claudeHooksStep: InitStep = {
  name: 'claude',
  question: 'Give Claude Code the layers and lessons at its start, and lint each of its edits?',
  plan: ({ tree }) => ({ changes: [{ file: CLAUDE_SETTINGS, edit: (current) => withClaudeHooks(tree, current) }] }),
};
