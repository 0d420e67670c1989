import { append, groupBy } from '../../model/collections.ts';
import type { Diagnostic, Draft, Place } from '../../model/finding.ts';
import { listOf } from '../../model/words.ts';
import { globMatcher } from '../../workspace/globs.ts';
import { loadsAtOnce } from '../../workspace/imports/edges.ts';
import { folderOf, isWithin, joinPath } from '../../workspace/paths.ts';
import type { Module, Package } from '../../workspace/project.ts';
import type { Leads } from '../knip/leads.ts';
import type { Structure } from '../structure.ts';
import type { Life } from './life.ts';
import type { Part } from './reach.ts';

/** Which files may be judged at all, and which of those are dead. */
export interface Verdicts {
  deadFiles: Module[];
  /** Live files whose exports are ours to judge. */
  liveFiles: Module[];
  /** Those whose dependencies are ours to judge. One with no code of its own exists to pull others in. */
  packages: Set<Package | undefined>;
  /** One for each package that has entry points, but too much beyond their reach to be judged. */
  unreached: Draft[];
  diagnostics: Diagnostic[];
}

/** So many unreachable files that import one another are an application whose entry point we have missed. */
const CONNECTED_ORPHANS = 20;

/** Files that are used for nothing, yet are the only way by which a file with effects gets loaded. */
function findConduits({ graph, modules }: Structure, life: Life): Set<string> {
  const usedByName = life.reach.from(life.roots, ({ kind }) => kind !== 'load');
  const conduits = new Set(
    [...modules.keys()].filter((file) => life.isLive(file) && !usedByName.has(life.reach.part('file', file))),
  );
  for (const file of conduits) {
    for (const { from } of graph.edgesTo(file).filter(loadsAtOnce)) {
      if (!life.isLive(from) && life.live.has(life.reach.part('load', from))) conduits.add(from);
    }
  }
  return conduits;
}

/** A submodule among a package's sources, or one that they import, is code of that package which we cannot see. */
function submoduleIn(modules: readonly Module[], { tree, graph, packageOf }: Structure): string | undefined {
  const submodules = [...tree.opaque].filter(
    ([path, kind]) => kind === 'submodule' && packageOf(path) === packageOf(modules[0]!.file),
  );
  const isImported = (path: string): boolean =>
    modules.some(({ file }) =>
      graph.edgesFrom(file).some(({ specifier }) => isWithin(joinPath(folderOf(file), specifier), path)),
    );
  return submodules.map(([path]) => path).find((path) => /(^|\/)(src|app)\//.test(path) || isImported(path));
}

/** Some of its files ship, but most do not, and many of those import one another. */
function isMostlyUnreached(modules: readonly Module[], { graph, roleOf }: Structure, life: Life): boolean {
  const unshipped = modules.filter(({ file }) => !life.isShipped(file));
  const connected = unshipped.filter(({ file }) => graph.edgesTo(file).some(({ from }) => roleOf(from) === 'source'));
  const isMost = unshipped.length > modules.length / 2 && unshipped.length < modules.length;
  return isMost && connected.length >= CONNECTED_ORPHANS;
}

/** Why nothing in a package can be called dead, if that is so. */
function blindSpot(modules: readonly Module[], structure: Structure, life: Life): string | undefined {
  const submodule = submoduleIn(modules, structure);
  if (submodule) return `the submodule ${submodule} is part of it and is not scanned, so it may use anything here.`;
  const unshipped = modules.filter(({ file }) => !life.isShipped(file));
  if (unshipped.length < modules.length && !isMostlyUnreached(modules, structure, life)) return undefined;
  return `${unshipped.length} of its ${modules.length} files are reached from no entry point that we know. Name its entry points under "entries" in layers.config.ts.`;
}

/** Stands for all the package's withheld findings, so that burying its code under dead files sheds no debt. */
function unreachedPackage(file: string, modules: readonly Module[], life: Life): Draft {
  const examples = modules.map((each) => each.file).filter((each) => !life.isShipped(each));
  return {
    rule: 'dead/unreached',
    file,
    line: 1,
    identity: '',
    message: `No known entry point reaches ${examples.length} of this package's ${modules.length} files: ${listOf(examples, 3)}.`,
    fix: 'If something loads them, name the files it starts from under "entries" in layers.config.ts. If not, delete them.',
    scale: modules.length,
  };
}

export function reachVerdicts(structure: Structure, life: Life): Verdicts {
  const { declared, kept } = life.entries;
  const conduits = findConduits(structure, life);
  const verdicts: Verdicts = { deadFiles: [], liveFiles: [], packages: new Set(), unreached: [], diagnostics: [] };
  const ours = [...structure.modules.values()].filter(({ role }) => role === 'source' || role === 'script');
  for (const [owner, modules] of groupBy(ours, ({ file }) => structure.packageOf(file))) {
    const reason = blindSpot(modules, structure, life);
    if (reason) {
      const file = joinPath(owner?.dir ?? '', 'package.json');
      verdicts.diagnostics.push({ file, message: `Dead code is withheld for this package: ${reason}` });
      if (isMostlyUnreached(modules, structure, life)) verdicts.unreached.push(unreachedPackage(file, modules, life));
      continue;
    }
    if (modules.some(({ role }) => role === 'source')) verdicts.packages.add(owner);
    for (const module of modules.filter(({ file }) => !declared.has(file) && !kept.has(file))) {
      (life.isLive(module.file) || conduits.has(module.file) ? verdicts.liveFiles : verdicts.deadFiles).push(module);
    }
  }
  return verdicts;
}

/** Whether the repository's knip settings leave a kind of issue out for a file. */
export function silencer({ silenced }: Leads): (file: string, kind: string) => boolean {
  const matchers = silenced
    .filter(({ kinds }) => kinds.length > 0)
    .map(({ glob, kinds }) => ({ matches: globMatcher([glob]), kinds }));
  return (file, kind) => matchers.some(({ matches, kinds }) => kinds.includes(kind) && matches(file));
}

/** For each dead part, the dead declarations and re-exports that still mention it, and so must go with it. */
export function deadUsers({ modules, graph }: Structure, { reach, live }: Life): (target: Part) => Place[] {
  const users = new Map<Part, Place[]>();
  function addUser(user: Part, place: Place): void {
    if (live.has(user)) return;
    // An imported binding, a namespace or a star stands between the user and what it takes.
    const declared = new Set(modules.get(user.file)!.declarations.map(({ name }) => name));
    const targets = new Set(reach.nextOf(user));
    for (const each of targets) {
      const isBinding = each.kind === 'local' && !declared.has(each.name);
      const isStar = each.kind === 'export' && graph.starRoute(each.file, each.name)?.length !== 1;
      if (live.has(each)) continue;
      if (each.file !== user.file || (each.kind === 'local' && user.kind === 'local')) append(users, each, place);
      if (each.file !== user.file) append(users, reach.part('file', each.file), place);
      if (isBinding || isStar || each.kind === 'all') for (const next of reach.nextOf(each)) targets.add(next);
    }
  }
  for (const { file, declarations, exports } of modules.values()) {
    for (const { name, line } of declarations) addUser(reach.part('local', file, name), { file, line, symbol: name });
    for (const { local, line, idle } of graph.edgesFrom(file).flatMap(({ names }) => names))
      if (idle) addUser(reach.part('local', file, local), { file, line, symbol: local });
    const passedOn = graph
      .edgesFrom(file)
      .flatMap(({ names }) => names.flatMap(({ as, line }) => (as && as !== '*' ? [{ name: as, line }] : [])));
    const listed = exports.filter(({ local }) => !declarations.some(({ name }) => name === local));
    for (const { name, line } of [...passedOn, ...listed])
      addUser(reach.part('export', file, name), { file, line, symbol: name });
  }
  return (target) => [...new Set(users.get(target))];
}
