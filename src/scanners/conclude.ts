import { messageOf } from '../model/errors.ts';
import type { Diagnostic, Draft } from '../model/finding.ts';
import type { Rule } from '../rules/rule.ts';
import type { Project } from '../workspace/project.ts';
import type { FileFacts } from './parsing/file-facts.ts';

export interface Outcome {
  drafts: Draft[];
  diagnostics: Diagnostic[];
}

function notesOf<Note>(rule: Rule<Note>, facts: ReadonlyMap<string, FileFacts>): Map<string, Note[]> {
  const notes = new Map<string, Note[]>();
  for (const [file, each] of facts) if (each.notes?.[rule.id]) notes.set(file, each.notes[rule.id] as Note[]);
  return notes;
}

/** What the rules found in single files, and what they conclude from the whole project. */
export function concludeRules(
  rules: readonly Rule[],
  project: Project,
  facts: ReadonlyMap<string, FileFacts>,
): Outcome {
  const drafts = [...facts.values()].flatMap((each) => each.drafts ?? []);
  const failures = new Map<string, Diagnostic>();
  for (const [file, each] of facts) {
    for (const message of each.failures ?? [])
      if (!failures.has(message)) failures.set(message, { file, message, blocking: true });
  }
  for (const rule of rules) {
    try {
      rule.conclude?.({
        project,
        notes: notesOf(rule, facts),
        notesOf: (survey) => notesOf(survey, facts),
        report: (draft) => void drafts.push({ rule: rule.id, ...draft }),
      });
    } catch (error) {
      failures.set(rule.id, { message: `The rule ${rule.id} failed: ${messageOf(error)}`, blocking: true });
    }
  }
  return { drafts, diagnostics: [...failures.values()] };
}
