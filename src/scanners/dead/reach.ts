import { append, memoize } from '../../model/collections.ts';
import type { Declaration, ImportedName } from '../../model/facts.ts';
import { loadsAtOnce } from '../../workspace/imports/edges.ts';
import type { Edge } from '../../workspace/project.ts';
import type { Groundwork, Structure } from '../structure.ts';
import { takersOf } from './takers.ts';

/**
 * Something that can be alive:
 * - `load`: the file is loaded, though perhaps for nothing;
 * - `file`: it is needed, so its statements run;
 * - `local`: one of its top-level declarations or imported bindings is used;
 * - `export`: one of its exported names is taken;
 * - `all`: anything that it exports may be taken.
 */
export interface Part {
  kind: 'load' | 'file' | 'local' | 'export' | 'all';
  file: string;
  name: string;
  /** What being alive keeps alive, once worked out. */
  next?: Part[];
}

export interface Reach {
  part(kind: Part['kind'], file: string, name?: string): Part;
  nextOf(part: Part): Part[];
  /** Everything that the roots keep alive, along the steps that `follows` allows. */
  from(roots: Iterable<Part>, follows?: (part: Part) => boolean): Set<Part>;
}

interface Binding {
  edge: Edge;
  imported: ImportedName;
}

/**
 * The graph of what keeps what alive, by symbol. `named` gives the files that a file names outside its imports, and
 * `isOpen` tells a file that has users besides its importers.
 */
export function createReach(
  { graph, modules }: Structure,
  { facts }: Groundwork,
  named: (file: string) => string[],
  isOpen: (file: string) => boolean,
): Reach {
  const partsOf = memoize((file: string) => ({
    load: { kind: 'load', file, name: '' } as Part,
    file: { kind: 'file', file, name: '' } as Part,
    all: { kind: 'all', file, name: '' } as Part,
    local: memoize((name: string): Part => ({ kind: 'local', file, name })),
    export: memoize((name: string): Part => ({ kind: 'export', file, name })),
  }));
  const part: Reach['part'] = (kind, file, name = '') =>
    kind === 'local' || kind === 'export' ? partsOf(file)[kind](name) : partsOf(file)[kind];

  const tableOf = memoize((file: string) => {
    const module = modules.get(file);
    const table = {
      declarations: new Map<string, Declaration>(module?.declarations.map((each) => [each.name, each])),
      exports: new Map(module?.exports.map(({ name, local }) => [name, local])),
      bindings: new Map<string, Binding[]>(),
      reexports: new Map<string, Binding[]>(),
      /** The specifier of the `export *` that leads to each file, and the files that each specifier leads to. */
      stars: new Map<string, string>(),
      starTargets: new Map<string, string[]>(),
      /** Imports that bind no name, by the declaration that holds them: '' outside any. */
      inline: new Map<string, Edge[]>(),
    };
    for (const edge of graph.edgesFrom(file)) {
      if (edge.kind !== 'reexport' && !edge.names[0]?.local) append(table.inline, edge.within ?? '', edge);
      if (edge.to && edge.names[0]?.as === '*') {
        table.stars.set(edge.to, edge.specifier);
        append(table.starTargets, edge.specifier, edge.to);
      }
      for (const imported of edge.names) {
        if (imported.local) append(table.bindings, imported.local, { edge, imported });
        else if (imported.as) append(table.reexports, imported.as, { edge, imported });
      }
    }
    return table;
  });

  const taking = (to: string | undefined, name: string): Part[] => {
    if (to === undefined) return [];
    return [name === '*' ? part('all', to) : part('export', to, name)];
  };
  const takingAll = ({ to, names }: Edge): Part[] =>
    to && names.length === 0 ? [part('file', to)] : names.flatMap(({ name }) => taking(to, name));
  const isOpaque = (file: string): boolean => facts.get(file)?.code?.opaque ?? true;

  /** What evaluating a declaration, or using it, needs. */
  const needsOf = (file: string, { name, uses }: Declaration): Part[] => [
    ...uses.map((use) => part('local', file, use)),
    ...(tableOf(file).inline.get(name) ?? []).flatMap(takingAll),
  ];

  function afterLoad(file: string): Part[] {
    const loaded = graph
      .edgesFrom(file)
      .filter(loadsAtOnce)
      .map(({ to }) => part('load', to));
    return (modules.get(file)?.effects ?? true) ? [...loaded, part('file', file)] : loaded;
  }

  function afterFile(file: string): Part[] {
    const { declarations, bindings, inline } = tableOf(file);
    const rootUses = facts.get(file)?.code?.uses ?? [];
    const uses = [
      ...rootUses,
      ...[...declarations.values()].flatMap((each) => each.uses),
      ...tableOf(file).exports.values(),
    ];
    const mentioned = new Set(uses.map((use) => use.split('.')[0]));
    // An import that nothing mentions may be used in a way that we cannot see.
    const unexplained = [...bindings.keys()].filter((local) => !mentioned.has(local));
    const isIdle = (local: string): boolean => !isOpaque(file) && Boolean(bindings.get(local)![0]!.imported.idle);
    const idleTargets = unexplained
      .filter(isIdle)
      .flatMap((local) => bindings.get(local)!.flatMap(({ edge }) => edge.to ?? []));
    const locals = [
      ...rootUses,
      ...unexplained.filter((local) => !isIdle(local)),
      ...(isOpaque(file) ? declarations.keys() : []),
    ];
    return [
      part('load', file),
      // Some compilers keep an idle import, and so run its file.
      ...idleTargets.map((target) => part('file', target)),
      ...locals.map((local) => part('local', file, local)),
      ...[...declarations.values()].filter(({ effects }) => effects).flatMap((each) => needsOf(file, each)),
      ...(inline.get('') ?? []).flatMap(takingAll),
      ...named(file).map((target) => part('all', target)),
    ];
  }

  function afterLocal(file: string, use: string): Part[] {
    const { declarations, bindings } = tableOf(file);
    const dot = use.indexOf('.');
    const declaration = declarations.get(use);
    const taken = (bindings.get(dot < 0 ? use : use.slice(0, dot)) ?? []).flatMap(({ edge, imported }) =>
      taking(edge.to, dot < 0 ? imported.name : use.slice(dot + 1)),
    );
    return [part('file', file), ...taken, ...(declaration ? needsOf(file, declaration) : [])];
  }

  /** The other files that the same `export *` loads, on another platform or under another condition. */
  function variantsOf(barrel: string, target: string): string[] {
    const { stars, starTargets } = tableOf(barrel);
    return starTargets.get(stars.get(target)!)!.filter((file) => file !== target);
  }

  /** For an export that is another file's namespace, the members that are taken, where that is all that is done. */
  function membersOfNamespace(file: string, name: string, sources: Binding[] = []): Part[] | undefined {
    if (sources[0]?.imported.name !== '*' || name === '*') return undefined;
    const { takers, files } = takersOf(graph, file, name);
    const isKnown = takers.length > 0 && takers.every((taken) => taken.name !== '*' && taken.members);
    if (!isKnown || files.some(isOpen)) return undefined;
    const members = takers.flatMap((taken) => taken.members!);
    return sources.flatMap(({ edge }) => members.flatMap((member) => taking(edge.to, member)));
  }

  function afterExport(file: string, name: string): Part[] {
    const { exports, reexports, bindings } = tableOf(file);
    const local = exports.get(name);
    const members = membersOfNamespace(file, name, local === undefined ? reexports.get(name) : bindings.get(local));
    if (members) return [part('file', file), ...members];
    if (local !== undefined) return [part('file', file), part('local', file, local)];
    const passed = name === '*' ? undefined : reexports.get(name);
    if (passed) return [part('file', file), ...passed.flatMap(({ edge, imported }) => taking(edge.to, imported.name))];
    const route = graph.starRoute(file, name);
    // A name that we cannot find, such as a CommonJS export, could come from anywhere in the file.
    if (!route) return [part('all', file)];
    const variants = route.slice(1).flatMap((next, index) => variantsOf(route[index]!, next));
    return [
      ...route.map((barrel) => part('file', barrel)),
      ...[route.at(-1)!, ...variants].map((holder) => part('export', holder, name)),
    ];
  }

  function afterAll(file: string): Part[] {
    const { exports, reexports } = tableOf(file);
    const names = [...exports.keys(), ...reexports.keys()].filter((name) => name !== '*');
    const stars = (reexports.get('*') ?? []).flatMap(({ edge }) => taking(edge.to, '*'));
    return [part('file', file), ...names.map((name) => part('export', file, name)), ...stars];
  }

  const after = { load: afterLoad, file: afterFile, local: afterLocal, export: afterExport, all: afterAll };
  const nextOf = (each: Part): Part[] => (each.next ??= after[each.kind](each.file, each.name));

  function from(roots: Iterable<Part>, follows?: (part: Part) => boolean): Set<Part> {
    const reached = new Set(roots);
    for (const each of reached) for (const next of nextOf(each)) if (follows?.(next) ?? true) reached.add(next);
    return reached;
  }

  return { part, nextOf, from };
}
