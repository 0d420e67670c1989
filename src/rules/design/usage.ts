/** Joins the surveys of all files through the import graph, to say how each declaration is used. */
import type { ImportedName } from '../../model/facts.ts';
import type { Place } from '../../model/finding.ts';
import type { Edge, Project } from '../../workspace/project.ts';
import type { ProjectContext } from '../rule.ts';
import type { Calls } from './calls.ts';
import { survey, type Signature, type Survey } from './survey.ts';

export interface Named {
  file: string;
  symbol: string;
}

export interface Usage {
  calls: (Calls & { file: string })[];
  /** The other files that import it, through any re-exports. */
  importers: Set<string>;
  heirs: Named[];
  /** Used as a value somewhere, so it may be called with anything. */
  escapes: boolean;
  /** Its module is mocked, loaded lazily or passed on whole, so some uses may be out of sight. */
  hidden: boolean;
  exportedBy?: 'module' | 'commonjs';
}

type Binding = Pick<ImportedName, 'name' | 'local' | 'as'>;

/** Their templates use names too, and no rule sees those. */
const COMPONENT_FILE = /\.(?:vue|svelte|astro)$/;

export class Usages {
  readonly #project: Project;
  readonly #surveys: ReadonlyMap<string, readonly Survey[]>;
  readonly #usages = new Map<string, Usage>();
  readonly #imports = new Map<string, Map<string, { to?: string; name: string }>>();
  readonly #exports = new Map<string, Map<string, string>>();
  readonly #hiddenFiles = new Set<string>();

  constructor(project: Project, surveys: ReadonlyMap<string, readonly Survey[]>) {
    this.#project = project;
    this.#surveys = surveys;
    for (const { file, exports } of project.modules.values()) {
      const all = [...exports, ...(surveys.get(file)?.[0]?.exported ?? [])];
      this.#exports.set(file, new Map(all.map(({ name, local }) => [name, local])));
      for (const { local } of all)
        this.of({ file, symbol: local }).exportedBy = exports.length > 0 ? 'module' : 'commonjs';
    }
    for (const file of project.modules.keys()) {
      this.#imports.set(file, new Map());
      for (const edge of project.graph.edgesFrom(file)) this.#addEdge(edge);
      for (const notes of surveys.get(file) ?? []) this.#addSurvey(file, notes);
    }
    // A set's loop also reaches what is added while it runs.
    for (const file of this.#hiddenFiles) this.#hideExports(file);
  }

  of({ file, symbol }: Named): Usage {
    const key = `${file}\0${symbol}`;
    let usage = this.#usages.get(key);
    if (!usage) {
      usage = { calls: [], importers: new Set(), heirs: [], escapes: COMPONENT_FILE.test(file), hidden: false };
      this.#usages.set(key, usage);
    }
    return usage;
  }

  /** The declaration that a name in a file stands for, if it is in this repository. */
  resolve(file: string, name: string): Named | undefined {
    const [local = '', member] = name.split('.');
    const imported = this.#imports.get(file)?.get(local);
    if (!imported) return member ? undefined : { file, symbol: name };
    if (!imported.to) return undefined;
    if (imported.name === '*') return this.#declarationOf(imported.to, member ?? 'default');
    return member ? undefined : this.#declarationOf(imported.to, imported.name);
  }

  signatureOf({ file, symbol }: Named): Signature | undefined {
    return this.#surveys.get(file)?.[0]?.functions.find(({ name }) => name === symbol);
  }

  #declarationOf(file: string, name: string): Named | undefined {
    const origin = this.#project.graph.originOf(file, name) ?? { file, name };
    const symbol = this.#exports.get(origin.file)?.get(origin.name);
    return symbol === undefined ? undefined : { file: origin.file, symbol };
  }

  #addEdge(edge: Edge): void {
    const { from, to, kind } = edge;
    const required =
      kind === 'require' ? this.#surveys.get(from)?.[0]?.required.filter(({ line }) => line === edge.line) : [];
    const names: readonly Binding[] = required?.length ? required : edge.names;
    for (const { local, name } of names) if (local) this.#imports.get(from)!.set(local, { to, name });
    if (!to || kind === 'type') return;
    const followed = names.map((name) => this.#follow(from, to, name));
    if (kind === 'mention' || followed.includes(false)) this.#hiddenFiles.add(to);
  }

  /** Records one imported name, and says whether its uses can be followed. */
  #follow(from: string, to: string, { name, local, as }: Binding): boolean {
    if (!local) return as !== undefined && (name !== '*' || as === '*');
    const surveyed = this.#surveys.has(from) && !COMPONENT_FILE.test(from);
    if (name === '*') return surveyed;
    const declaration = this.#declarationOf(to, name);
    if (!declaration) return false;
    const usage = this.of(declaration);
    usage.importers.add(from);
    usage.escapes ||= !surveyed;
    return true;
  }

  #addSurvey(file: string, { calls, escapes, heirs }: Survey): void {
    const usageOf = (name: string): Usage | undefined => {
      const declaration = this.resolve(file, name);
      const usage = declaration && this.of(declaration);
      if (declaration?.file !== file) usage?.importers.add(file);
      return usage;
    };
    for (const [name, made] of calls) usageOf(name)?.calls.push({ ...made, file });
    for (const [base, symbol] of heirs) usageOf(base)?.heirs.push({ file, symbol });
    for (const name of escapes) {
      const imported = this.#imports.get(file)!.get(name);
      if (imported?.name === '*' && imported.to) this.#hiddenFiles.add(imported.to);
      const usage = usageOf(name);
      if (usage) usage.escapes = true;
    }
  }

  #hideExports(file: string): void {
    const names = [...(this.#exports.get(file)?.keys() ?? [])];
    for (const edge of this.#project.graph.edgesFrom(file)) {
      for (const { as } of edge.names) {
        if (as === '*' && edge.to) this.#hiddenFiles.add(edge.to);
        else if (as) names.push(as);
      }
    }
    for (const name of names) {
      const declaration = this.#declarationOf(file, name);
      if (declaration) this.of(declaration).hidden = true;
    }
  }
}

const indexes = new WeakMap<Project, Usages>();

/** For rules that have `survey` among their `needs`. */
export function usagesIn({ project, notesOf }: ProjectContext): Usages {
  if (!indexes.has(project)) indexes.set(project, new Usages(project, notesOf(survey)));
  return indexes.get(project)!;
}

/** Whether all of a declaration's users are in this repository. What only tests or nothing use has rules of its own. */
export function isInternal(context: ProjectContext, declaration: Named): boolean {
  const { project } = context;
  const { file, symbol } = declaration;
  const { exportedBy, hidden, escapes } = usagesIn(context).of(declaration);
  // What a CommonJS entry publishes is not traced, so whatever is passed on may be published.
  if (exportedBy === 'commonjs' && (hidden || escapes)) return false;
  if (exportedBy && project.isEntry(file)) return false;
  return !project.isPublished(file, symbol) && project.isShipped(file, symbol);
}

/** Whether a layer, a domain or a package parts the middleman, or any of its users, from what stands behind it. */
export function guardsBoundary(project: Project, middleman: string, usage: Usage, behind: string): boolean {
  return (
    project.layerOf(middleman) !== project.layerOf(behind) ||
    project.packageOf(middleman) !== project.packageOf(behind) ||
    [middleman, ...usage.importers].some((user) => !project.mayImport(user, behind))
  );
}

export function placeOf(project: Project, { file, symbol }: Named): Place {
  const declaration = project.modules.get(file)?.declarations.find(({ name }) => name === symbol);
  return { file, symbol, line: declaration?.line ?? 1 };
}

/** `name`, or `name in file` when seen from another file. */
export function describe({ file, symbol }: Named, seenFrom: string): string {
  return file === seenFrom ? symbol : `${symbol} in ${file}`;
}
