import type { Role } from '../model/facts.ts';
import type { Draft, Severity } from '../model/finding.ts';
import type { CodeContext, TextContext, Visitor } from '../model/rule.ts';
import type { Project } from '../workspace/project.ts';

export interface ProjectContext<Note = unknown> {
  project: Project;
  /** What the rule noted, by file. */
  notes: ReadonlyMap<string, readonly Note[]>;
  /** What one of the rule's `needs` noted, by file. */
  notesOf<Other>(survey: Rule<Other>): ReadonlyMap<string, readonly Other[]>;
  report(draft: Omit<Draft, 'rule'>): void;
}

/** One check. Built-in and house rules share this shape; a rule with no hook is found by a scanner. */
export interface Rule<Note = unknown> {
  id: string;
  /** The default, which settings may change. */
  severity: Severity | 'off';
  /** What it finds, in one line. */
  summary: string;
  /** Why that matters, and what is exempt. */
  reason: string;
  /** Shown by `explain` and in the rule reference. */
  example?: { invalid: string; valid: string };
  /** The roles of the files that `visit` and `read` are given. Default: `source` alone. */
  roles?: readonly Role[];
  /** Joins the single walk over each parsed file. */
  visit?(context: CodeContext<Note>): Visitor;
  /** Sees each text file, code or not. Load any heavy library here, and only once the text calls for it. */
  read?(context: TextContext<Note>): void | Promise<void>;
  /** Rules that only take notes, which several rules share. Each runs once if any rule that needs it is on. */
  needs?: readonly Rule[];
  /** Runs once, with the import graph and the notes. */
  conclude?(context: ProjectContext<Note>): void;
  /**
   * Its `conclude` is right with only some files loaded and no entry points known, so `lint` runs it too. With
   * `visit`, `lint` runs the visitor and leaves the conclusion to `scan`.
   */
  local?: boolean | 'visit';
}
