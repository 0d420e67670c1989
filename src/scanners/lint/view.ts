import type { Settings } from '../../config/schema.ts';
import type { LintResult } from '../../model/scan-result.ts';
import { createArchitecture } from '../../workspace/architecture.ts';
import { loadsAtOnce, toEdges } from '../../workspace/imports/edges.ts';
import { readLayout } from '../../workspace/imports/layout.ts';
import { createResolver } from '../../workspace/imports/resolver.ts';
import { isCode } from '../../workspace/paths.ts';
import type { Edge, Project } from '../../workspace/project.ts';
import { isMaintained } from '../../workspace/roles.ts';
import type { Tree } from '../../workspace/tree.ts';
import { concludeRules, type Outcome } from '../conclude.ts';
import { judge } from '../judge.ts';
import type { FileFacts } from '../parsing/file-facts.ts';
import { isReadable, type FactReader } from '../parsing/read-facts.ts';
import type { RuleSet } from '../rule-set.ts';
import { buildStructure, type Groundwork, type Liveness } from '../structure.ts';

export interface LintSession {
  settings: Settings;
  ruleSet: RuleSet;
  reader: FactReader;
}

/** A tree of which only as much is read as a question needs. */
export interface View {
  tree: Tree;
  resolving: Promise<Pick<Groundwork, 'layout' | 'resolve'>>;
  /** Runs the rules that need no whole-repository tool on some files. */
  check(files: readonly string[]): Promise<Outcome>;
  /** The imports of some files. */
  edgesOf(files: readonly string[]): Promise<Edge[]>;
  /** A project of some files and all that loading them loads. */
  loadedBy(files: readonly string[]): Promise<Project>;
  judge(outcomes: readonly Outcome[]): LintResult;
}

/** Without entry points, everything counts as alive and nothing as published. */
const UNKNOWN_LIFE: Liveness = {
  isEntry: () => false,
  isPublished: () => false,
  isLive: () => true,
  isShipped: () => true,
};

/** `twin` is a view of a tree with the same paths and the same JSON files, in which imports resolve alike. */
export function openView(tree: Tree, { settings, ruleSet, reader }: LintSession, twin?: View): View {
  const architecture = createArchitecture(settings, tree);
  const resolving = twin?.resolving ?? readLayout(tree).then((layout) => ({ layout, resolve: createResolver(layout) }));
  const known = new Map<string, FileFacts>();
  const checked = new Map<string, FileFacts>();
  const edges = new Map<string, Edge[]>();

  async function edgesOf(files: readonly string[]): Promise<Edge[]> {
    const code = files.filter((file) => isCode(file) && tree.files.has(file));
    for (const [file, facts] of await reader.read(
      tree,
      code.filter((each) => !known.has(each)),
      'links',
    ))
      known.set(file, facts);
    const { layout, resolve } = await resolving;
    for (const file of code)
      if (!edges.has(file)) edges.set(file, toEdges(file, known.get(file)!.links?.imports ?? [], resolve, layout));
    return code.flatMap((file) => edges.get(file)!);
  }

  /** Reads outwards from some files, a round of imports at a time. */
  async function projectAround(
    files: readonly string[],
    leadsTo: (edge: Edge) => (string | undefined)[],
  ): Promise<Project> {
    const reached = new Set(files);
    for (let round = files; round.length > 0;) {
      const targets = new Set((await edgesOf(round)).flatMap(leadsTo));
      round = [...targets].filter((file): file is string => file !== undefined && !reached.has(file));
      for (const file of round) reached.add(file);
    }
    const facts = new Map(
      [...reached].sort().flatMap((file) => (known.has(file) ? [[file, known.get(file)!] as const] : [])),
    );
    return {
      ...(await buildStructure({ tree, settings, architecture, facts, ...(await resolving) }, edges)),
      ...UNKNOWN_LIFE,
    };
  }

  /** Layer rules see through re-exports, and advise from a domain's index. */
  function towardsDeclarations(edge: Edge, focus: ReadonlyMap<string, FileFacts>): (string | undefined)[] {
    const { from, to, kind, names } = edge;
    if (to && focus.has(from) && (architecture.layerOf(from) || architecture.domainOf(from))) {
      return [to, architecture.breaksBoundary(from, to) ? architecture.indexOf(architecture.domainOf(to)!) : undefined];
    }
    const isPassedOn =
      kind === 'reexport' ||
      known.get(from)!.links!.exports.some(({ local }) => names.some((name) => name.local === local));
    return isPassedOn && settings.layers.length + settings.domains.length > 0 ? [to] : [];
  }

  async function check(files: readonly string[]): Promise<Outcome> {
    const focus = await reader.read(
      tree,
      files.filter((file) => tree.files.has(file) && isReadable(file)),
      'lint',
    );
    for (const [file, facts] of focus) for (const into of [known, checked]) into.set(file, facts);
    const project = await projectAround([...focus.keys()], (edge) => towardsDeclarations(edge, focus));
    const { drafts, diagnostics } = concludeRules(
      ruleSet.rules.filter(({ local }) => local === true),
      project,
      focus,
    );
    for (const [file, { problem, role }] of focus) {
      if (problem) diagnostics.push({ file, message: problem, blocking: isCode(file) && isMaintained(role) });
    }
    return { drafts: drafts.filter(({ file }) => focus.has(file)), diagnostics };
  }

  return {
    tree,
    resolving,
    check,
    edgesOf,
    loadedBy: (files) => projectAround(files, (edge) => (loadsAtOnce(edge) ? [edge.to] : [])),
    judge: (outcomes) => judge(outcomes, { settings, ruleSet, facts: checked, allRulesRan: false }),
  };
}
