import { isUtf8 } from 'node:buffer';
import type { TextEdit } from '../../model/finding.ts';
import type { Project } from '../../workspace/project.ts';
import { outlineOf, type Outline } from './outline.ts';
import { refuse } from './refusal.ts';

/** New bytes by path. Null deletes the file. */
export type Contents = ReadonlyMap<string, Buffer | null>;

const BOM = '\uFEFF';
const KEPT_OUTLINES = 200;

interface Shared {
  project: Project;
  originals: ReadonlyMap<string, Buffer>;
  outlines: Map<string, Outline>;
  /** Where the imports that we wrote lead, in any fork. */
  written: { from: string; specifier: string; to: string }[];
}

/** A project with edits laid over it, in memory. Texts have no byte-order mark; it is put back at the end. */
export class Editor {
  /** The files written since `fork`. */
  readonly touched = new Set<string>();
  /** Files that the edits need to stay as they are, though they do not change them. */
  readonly reliedOn = new Set<string>();
  /** What a reviewer would stop at, a sentence each. */
  readonly caveats: string[] = [];
  /** The state that this one was forked from. */
  readonly before: Editor;
  /** Grows with each write. */
  revision = 0;
  readonly #shared: Shared;
  readonly #texts: Map<string, string | null>;

  private constructor(shared: Shared, before?: Editor) {
    this.#shared = shared;
    this.#texts = new Map(before ? before.#texts : []);
    this.before = before ?? this;
  }

  /** Reads the code and `otherFiles` at once, so the checkout is free to change afterwards. */
  static async open(project: Project, otherFiles: readonly string[]): Promise<Editor> {
    const originals = await project.tree.read([...new Set([...project.modules.keys(), ...otherFiles])]);
    return new Editor({ project, originals, outlines: new Map(), written: [] });
  }

  get project(): Project {
    return this.#shared.project;
  }

  fork(): Editor {
    return new Editor(this.#shared, this);
  }

  /** All the files that differ from the project's. */
  changedFiles(): string[] {
    return [...this.#texts.keys()];
  }

  isChanged(file: string): boolean {
    return this.#texts.has(file);
  }

  has(file: string): boolean {
    return this.#texts.has(file) ? this.#texts.get(file) !== null : this.project.tree.files.has(file);
  }

  /** How far a scan's offsets into a file run ahead of ours. */
  markLength(file: string): number {
    return this.#shared.originals.get(file)?.toString('utf8', 0, 3) === BOM ? 1 : 0;
  }

  text(file: string): string {
    if (this.#texts.has(file)) return this.#texts.get(file) ?? refuse(`Another change deletes ${file}.`);
    const bytes = this.#shared.originals.get(file) ?? refuse(`${file} could not be read as code.`);
    if (!isUtf8(bytes) || bytes.includes(0)) refuse(`${file} is not UTF-8 text.`);
    return bytes.toString().slice(this.markLength(file));
  }

  outline(file: string): Outline {
    const { outlines } = this.#shared;
    const text = this.text(file);
    const key = `${file}\0${text}`;
    const outline = outlines.get(key) ?? outlineOf(file, text);
    outlines.delete(key);
    outlines.set(key, outline);
    if (outlines.size > KEPT_OUTLINES) outlines.delete(outlines.keys().next().value!);
    return outline;
  }

  /** Null deletes the file. */
  write(file: string, text: string | null): void {
    this.#texts.set(file, text);
    this.touched.add(file);
    this.revision++;
  }

  /** New text takes the file's own line ends. */
  apply(file: string, edits: readonly TextEdit[]): void {
    if (edits.length === 0) return;
    const text = this.text(file);
    const lineEnd = lineEndOf(text);
    const parts: string[] = [];
    let position = 0;
    for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
      if (edit.start < position) refuse(`Two edits overlap in ${file}.`);
      parts.push(text.slice(position, edit.start), edit.text.replace(/\r?\n/g, lineEnd));
      position = edit.end;
    }
    this.write(file, parts.join('') + text.slice(position));
  }

  /** The repository files that an import may lead to: several where it depends on conditions or the platform. */
  targetsOf(from: string, specifier: string): string[] {
    const known = [...this.project.graph.edgesFrom(from), ...this.#shared.written];
    return [...new Set(known.flatMap((link) => (link.from === from && link.specifier === specifier && link.to) || []))];
  }

  targetOf(from: string, specifier: string): string | undefined {
    return this.targetsOf(from, specifier)[0];
  }

  setTarget(from: string, specifier: string, to: string): void {
    if (!this.targetOf(from, specifier)) this.#shared.written.push({ from, specifier, to });
  }

  /** The files that may import this one although the project's graph does not say so. */
  addedImporters(file: string): string[] {
    return this.#shared.written.filter(({ to }) => to === file).map(({ from }) => from);
  }

  contents(): Contents {
    const bytesOf = (file: string, text: string): Buffer => Buffer.from(BOM.repeat(this.markLength(file)) + text);
    return new Map([...this.#texts].map(([file, text]) => [file, text === null ? null : bytesOf(file, text)]));
  }
}

/** The line end that most of a text's lines have. */
export function lineEndOf(text: string): string {
  return 2 * (text.split('\r\n').length - 1) > text.split('\n').length - 1 ? '\r\n' : '\n';
}
