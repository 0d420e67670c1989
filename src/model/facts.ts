/** What one file says, learnt from its text alone. Plain JSON, so that it can be cached by the file's hash. */

export type Role =
  | 'source'
  | 'test'
  | 'fixture'
  | 'example'
  | 'generated'
  | 'vendored'
  | 'config'
  | 'script'
  | 'migration'
  | 'declaration'
  | 'doc'
  | 'other';

export interface ImportedName {
  /** The name in the other module: `default`, or `*` for the whole module. */
  name: string;
  /** The binding here. A re-export has `as` instead. */
  local?: string;
  /** The name under which this file passes it on: `*` for `export * from`. */
  as?: string;
  /** Where only members of the binding are used: those members. */
  members?: string[];
  /** Nothing in the file mentions the binding. A namespace is never marked, since `fix` leaves its import. */
  idle?: boolean;
  /** Marked `type`, or erased by the compiler because only types use it. */
  typeOnly?: boolean;
  line: number;
  column: number;
}

export interface Import {
  specifier: string;
  /** `lazy` is `import()` or a `require` inside a function; `mention` is `vi.mock`, `require.resolve` and the like. */
  kind: 'static' | 'reexport' | 'require' | 'lazy' | 'type' | 'mention';
  /** Empty for an import made only for its effects. */
  names: ImportedName[];
  /** Leaves nothing behind at run time. */
  typeOnly?: boolean;
  /** Inside `try`: the code expects that it may be missing. */
  optional?: boolean;
  /** The top-level declaration that holds it, if any. */
  within?: string;
  line: number;
  column: number;
}

export interface Export {
  name: string;
  /** The declaration or import that it exports. An unnamed default export is called `default`. */
  local: string;
  isType?: boolean;
  /** The tags of its comment, such as `@public`. */
  tags?: string[];
  /** A function of the file may reach it through `this`, when called on the module's namespace. */
  onThis?: boolean;
  line: number;
  column: number;
}

/** A file's imports and exports: all that the import graph needs. */
export interface Links {
  imports: Import[];
  exports: Export[];
}

/** A top-level name. Overloads and merged declarations are one. */
export interface Declaration {
  name: string;
  kind: 'function' | 'class' | 'variable' | 'enum' | 'interface' | 'type' | 'namespace';
  line: number;
  endLine: number;
  /** Top-level names and imports that it mentions. A member of a namespace import is `ns.member`. */
  uses: string[];
  /** Evaluating it may do something, so what it mentions is live even when it is not. */
  effects?: boolean;
}

export interface Suppression {
  line: number;
  /** The last line that it silences: the next one that is not a comment. */
  through: number;
  rules: string[];
  reason: string;
}

/** A top-level statement or a member of a top-level class. */
export interface CodePart {
  line: number;
  endLine: number;
  /** The distinct shapes of its statements, as numbers. */
  shapes: number[];
}

export interface Size {
  lines: number;
  /** In the order of the file, a class before its members. */
  parts: CodePart[];
}

/** Text that may name files of the repository. A `*` stands for whatever is computed. */
export interface Mention {
  path: string;
  /**
   * A `file` names one file. A `reading` is a folder or glob that code with no computed import looks into. A
   * `listing` is one handed to something that may load it. A `loading` is certain: a computed import.
   */
  kind: 'file' | 'reading' | 'listing' | 'loading';
}

/** A class, or an interface, which has no methods here. */
export interface ClassFacts {
  name: string;
  /** What it extends and implements: '' where that is computed. */
  bases: string[];
  methods: { name: string; hidden: boolean; line: number; column: number; endLine: number }[];
}

/** What the dead-code analysis needs of a parsed file, beyond its links. */
export interface CodeFacts {
  declarations: Declaration[];
  /** The top-level names and imports that its statements and markup mention. */
  uses: string[];
  /** It has statements of its own that run on loading. */
  runsCode: boolean;
  /** Loading it may do something, leaving aside what it imports. */
  effects: boolean;
  /** Its parts cannot be told apart (CommonJS, a component, a plain script), so it lives or dies whole. */
  opaque: boolean;
  /** It declares globals or adds to another module's types. */
  ambient: boolean;
  /** Made to be run by hand. */
  program: boolean;
  classes: ClassFacts[];
  /** What a CommonJS file exports and does not read back, where its text settles that. */
  commonJsExports?: Pick<Export, 'name' | 'line' | 'column'>[];
  /** The words in it that could name a method, separated by spaces. */
  words: string;
  /** The packages that its strings may name, separated by spaces. */
  packageWords: string;
  size: Size;
}
