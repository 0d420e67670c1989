import type { Comment, Node, Program } from 'oxc-parser';
import type { Role } from './facts.ts';
import type { Draft } from './finding.ts';

export interface Span {
  start: number;
  end: number;
}

/** A finding within the file being read: `at` is a node, a comment or any other span. */
export type Report = Omit<Draft, 'rule' | 'file' | 'line' | 'column'> & { at: Span };

/** One file, as a rule sees it. What a rule reports is cached by content, so it must not look beyond this. */
export interface TextContext<Note = unknown> {
  file: string;
  role: Role;
  /** The name of the file's layer, if it is in one. */
  layer: string | undefined;
  text: string;
  position(offset: number): { line: number; column: number };
  report(report: Report): void;
  /** Keeps a JSON value for the rule's `conclude` step, which sees the notes of all files. */
  note(note: Note): void;
}

export interface CodeContext<Note = unknown> extends TextContext<Note> {
  program: Program;
  comments: readonly Comment[];
  /** The nodes around the one being visited, outermost first. */
  ancestors: readonly Node[];
}

/** A parsed file with no rule attached. */
export type ParsedFile = Omit<CodeContext, 'report' | 'note'>;

/** Handlers by ESTree node type, such as `CallExpression` on the way in and `Program:exit` on the way out. */
export type Visitor = {
  [Type in Node['type'] as Type | `${Type}:exit`]?: (node: Node & { type: Type }) => void;
} & { /** Every node, on the way in. */ '*'?: (node: Node) => void };

/** Simpler functions are not noted, so `limits.complexity` goes no lower. */
export const LEAST_COMPLEXITY = 5;

/** A match of a house rule. Its `message` and `fix` come from the rule unless they are given here. */
export interface HouseReport {
  at: Span;
  /** What `$NAME` stands for in the message and the fix. `$MATCH` is the text at `at`. */
  values?: Record<string, string>;
  message?: string;
  fix?: string;
  /** What replaces the text at `at`. */
  rewrite?: string;
}

/** What a house rule's `visit` is given. */
export type HouseContext = ParsedFile & { report(match: HouseReport): void };
