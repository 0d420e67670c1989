import { append, memoize } from '../../model/collections.ts';
import type { Export } from '../../model/facts.ts';
import type { Edge, Graph, Origin } from '../project.ts';

/** Where an exported name comes from: another file, or (null) this file or a package. */
type Source = { file: string; name: string } | null;

export function createGraph(
  edges: ReadonlyMap<string, readonly Edge[]>,
  exportsOf: (file: string) => readonly Export[],
): Graph {
  const edgesFrom = (file: string): readonly Edge[] => edges.get(file) ?? [];
  let incoming: Map<string, Edge[]> | undefined;

  function edgesTo(file: string): readonly Edge[] {
    if (!incoming) {
      incoming = new Map();
      for (const list of edges.values()) for (const edge of list) if (edge.to) append(incoming, edge.to, edge);
    }
    return incoming.get(file) ?? [];
  }

  const namedExports = memoize((file: string): Map<string, Source> => {
    const exported = new Map<string, Source>();
    const imported = new Map<string, Source>();
    for (const { to, names } of edgesFrom(file).toReversed()) {
      for (const { name, local, as } of names) {
        const source = to ? { file: to, name } : null;
        if (local) imported.set(local, source);
        else if (as && as !== '*') exported.set(as, source);
      }
    }
    for (const { name, local } of exportsOf(file)) exported.set(name, imported.get(local) ?? null);
    return exported;
  });

  /** Searches `export *` breadth first, once for each barrel, however many names are asked of it. */
  const starTable = memoize((barrel: string) => {
    const cameFrom = new Map<string, string | undefined>([[barrel, undefined]]);
    const holders = new Map<string, string>();
    for (const file of cameFrom.keys()) {
      for (const name of namedExports(file).keys())
        if (!holders.has(name) && name !== 'default') holders.set(name, file);
      for (const { to, names } of edgesFrom(file))
        if (to && names[0]?.as === '*' && !cameFrom.has(to)) cameFrom.set(to, file);
    }
    return { cameFrom, holders };
  });

  function starRoute(file: string, name: string): string[] | undefined {
    if (namedExports(file).has(name)) return [file];
    const { cameFrom, holders } = starTable(file);
    const route: string[] = [];
    for (let step = holders.get(name); step !== undefined; step = cameFrom.get(step)) route.push(step);
    return route.length > 0 ? route.reverse() : undefined;
  }

  function originOf(start: string, startName: string): Origin | undefined {
    const route: string[] = [];
    const seen = new Set<string>();
    let { file, name } = { file: start, name: startName };
    while (name !== '*') {
      const stars = starRoute(file, name);
      if (!stars && route.length === 0) return undefined;
      if (!stars || seen.has(`${file}\0${name}`)) break;
      seen.add(`${file}\0${name}`);
      file = stars.pop()!;
      for (const passed of stars) route.push(passed);
      const source = namedExports(file).get(name);
      if (!source) break;
      route.push(file);
      ({ file, name } = source);
    }
    return { file, name, route };
  }

  return { edgesFrom, edgesTo, originOf, starRoute };
}
