import { applyEdits, modify } from 'jsonc-parser';
import { parseTypedJson } from '../../config/typed-json.ts';
import { UserError } from '../../model/errors.ts';
import { FORM_HEADINGS } from '../../model/gaps/form.ts';
import { GAP_SEVERITIES } from '../../model/gaps/severity.ts';
import { GAP_LABEL } from '../../model/gaps/ticket.ts';
import type { Tree } from '../../workspace/tree.ts';
import { gitHookPlan } from './git-hooks.ts';
import { entropyCommand } from './hook-script.ts';
import { newFile, type InitStep } from './step.ts';
import { workflowsStep } from './workflows.ts';

export const CLAUDE_SETTINGS = '.claude/settings.json';

const ISSUE_FORM = `name: Harness gap
description: A failure that no test, rule or other check caught
labels: [${GAP_LABEL}]
body:
  - type: textarea
    id: symptom
    attributes:
      label: ${FORM_HEADINGS.symptom}
    validations:
      required: true
  - type: dropdown
    id: severity
    attributes:
      label: ${FORM_HEADINGS.severity}
      description: This sets the due dates for the fix and for its test case.
      options: [${GAP_SEVERITIES.join(', ')}]
  - type: input
    id: detected
    attributes:
      label: ${FORM_HEADINGS.detected}
      description: When it was noticed, if that was before today. The clocks run from then.
      placeholder: YYYY-MM-DD
  - type: textarea
    id: steps
    attributes:
      label: ${FORM_HEADINGS.steps}
      description: The test case is written from these.
  - type: textarea
    id: paths
    attributes:
      label: ${FORM_HEADINGS.paths}
      description: The files or folders concerned, one a line. They decide who is assigned.
  - type: textarea
    id: cause
    attributes:
      label: ${FORM_HEADINGS.cause}
      description: If you know it. It goes into the lesson.
`;

export const issueFormStep: InitStep = {
  name: 'issue-form',
  question: 'Add an issue form for harness gaps?',
  suggested: workflowsStep.suggested,
  plan: () => ({
    changes: [newFile('.github/ISSUE_TEMPLATE/harness-gap.yml', ISSUE_FORM)],
    next: [`Create the label ${GAP_LABEL} on GitHub, so that issues from the form are triaged at once.`],
  }),
};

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
  const indent = /^[ \t]+/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: indent[0] === ' ', tabSize: indent.length };
  for (const [event, matcher] of Object.entries(CLAUDE_HOOKS)) {
    if (hasClaudeHook(text, event)) continue;
    const group = { matcher, hooks: [{ type: 'command', command: claudeCommand(tree, event), timeout: 60 }] };
    text = applyEdits(text, modify(text, ['hooks', event, -1], group, { formattingOptions, isArrayInsertion: true }));
  }
  return text;
}

export const claudeHooksStep: InitStep = {
  name: 'claude',
  question: 'Give Claude Code the layers and lessons at its start, and lint each of its edits?',
  plan: ({ tree }) => ({ changes: [{ file: CLAUDE_SETTINGS, edit: (current) => withClaudeHooks(tree, current) }] }),
};

export const fixReminderStep: InitStep = {
  name: 'fix-reminder',
  question: 'After a "fix:" commit, ask for its test case and its lesson?',
  plan: ({ tree }) => gitHookPlan(tree, 'post-commit', 'hook post-commit'),
};
