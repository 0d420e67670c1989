import { allNotes } from '../notes.ts';
import type { Rule } from '../rule.ts';
import { isAgentGuide, isLivingDocument } from './documents.ts';

export const guideSize: Rule<{ lines: number }> = {
  id: 'docs/guide-size',
  severity: 'warning',
  summary: 'An AGENTS.md or CLAUDE.md of more lines than `limits.guideLines` (200).',
  reason:
    'All of it is loaded into every task, where it crowds out the code, and long guides go stale unnoticed. It ' +
    'works best as a map of about 100 lines that links to the detail.',
  roles: ['doc'],
  local: true,
  read({ file, text, position, note }) {
    if (isAgentGuide(file) && isLivingDocument(file)) note({ lines: position(text.trimEnd().length).line });
  },
  conclude(context) {
    const limit = context.project.settings.limits.guideLines;
    for (const { file, lines } of allNotes(context)) {
      if (lines <= limit) continue;
      context.report({
        file,
        line: 1,
        identity: 'size',
        message: `This guide has ${lines} lines; the limit is ${limit}.`,
        fix: 'Keep what every task needs, about 100 lines. Move the rest to pages under docs/ and link to them.',
      });
    }
  },
};
