/** The most severe first. */
export const SEVERITIES = ['error', 'warning', 'info'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** Paths are relative to the repository, with forward slashes. Lines and columns count from 1. */
export interface Place {
  file: string;
  line: number;
  column?: number;
  endLine?: number;
  symbol?: string;
}

/** Replaces a range of one file. Offsets are UTF-16 units into the file's text, byte-order mark included. */
export interface TextEdit {
  start: number;
  end: number;
  text: string;
}

/** What a refactor needs to know beyond the place. A finding with neither this nor `edits` is only reported. */
export type Remedy =
  | { kind: 'delete-file' }
  /** Nothing live uses the declaration. With `effects`, evaluating it may do something, and that must stay. */
  | { kind: 'delete-declaration'; local: string; effects: boolean }
  /** The declaration is live in its own file; only the `export` is needless. */
  | { kind: 'drop-export'; local: string }
  /** Nothing live takes the name from this file, which only passes it on. */
  | { kind: 'drop-reexport' }
  | { kind: 'remove-dependency'; field: string }
  /** A type imported against the layer order, and the latest layer that all its users may import. */
  | { kind: 'move-type'; name: string; from: string; toLayer: string }
  /** The domain's index already exports everything that this import takes. */
  | { kind: 'use-index'; specifier: string; index: string }
  /** The import closes a cycle and takes only types, or takes names that other files declare. */
  | { kind: 'import-type' | 'bypass-barrel'; specifier: string }
  /** With `folder`, not all users may import `keep` where it is, and it moves to a new file there. */
  | { kind: 'merge-copies'; keep: Place; folder?: string }
  | { kind: 'inline-function'; target: string }
  /** The file's re-export from `specifier` passes on `names`, which `origin` declares. */
  | { kind: 'flatten-reexport'; specifier: string; names: { as: string; origin: string; name: string }[] }
  /** A link or path in a document names the missing `target`. The range holds the path as written, with no anchor. */
  | { kind: 'relink'; target: string; start: number; end: number };

/** A finding as a rule or scanner reports it, before settings give it a severity and a fingerprint. */
export interface Draft extends Place {
  rule: string;
  message: string;
  fix: string;
  /** What sets it apart in its file, free of line numbers and of the file's own path. Default: symbol, else message. */
  identity?: string;
  related?: Place[];
  /** Why we believe it, a sentence each. `explain` and pull-request bodies show these. */
  evidence?: string[];
  /** Lines that fixing it would remove, where that is known. */
  lines?: number;
  /** How many times over it counts as debt: a measure divided by its limit, or a cycle's files less one. */
  scale?: number;
  remedy?: Remedy;
  /** A rule's own fix, within `file`. */
  edits?: TextEdit[];
  /** The names that `edits` use, each with the file or package to import it from. */
  imports?: Record<string, string>;
}

export interface Finding extends Omit<Draft, 'identity'> {
  column: number;
  severity: Severity;
  /** Unique in a scan, and free of line numbers. */
  fingerprint: string;
  /** The fingerprint without the file's path, by which a finding is followed through a rename. */
  shape: string;
}

export interface AcceptedFinding extends Finding {
  /** `base` means that it was already there at the commit given to `--since`. */
  acceptedBy: 'suppression' | 'baseline' | 'base';
}

export interface Diagnostic {
  file?: string;
  message: string;
  /** Set when this is why the scan is incomplete. */
  blocking?: boolean;
}

/** An exposure finding tells its reader where a secret is, so it stays on the machine that found it. */
export const isPublishable = ({ rule }: Pick<Finding, 'rule'>): boolean => !rule.startsWith('exposure/');

export function diagnosticText({ file, message }: Diagnostic): string {
  return file ? `${file}: ${message}` : message;
}
