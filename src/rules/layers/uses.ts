import type { ImportedName } from '../../model/facts.ts';
import type { Edge, Origin, Project } from '../../workspace/project.ts';
import { isMaintained } from '../../workspace/roles.ts';

/** One name that an import takes, followed to the file that declares it. */
export interface Use {
  edge: Edge & { to: string };
  symbol: string | undefined;
  origin: Origin;
  line: number;
  column: number;
}

/** The imports that the architecture governs. Tests may reach anywhere, and a mock loads nothing. */
export function governedEdges(project: Project, governs: (file: string) => unknown): Edge[] {
  return [...project.modules.values()]
    .filter(({ file, role }) => role !== 'test' && isMaintained(role) && governs(file))
    .flatMap(({ file }) => project.graph.edgesFrom(file).filter(({ kind }) => kind !== 'mention'));
}

/** The members that a file takes from a namespace import, or the whole when it passes the namespace on. */
function namesTaken({ name, members }: ImportedName): string[] {
  return name === '*' && members ? members : [name];
}

export function usesOf({ graph }: Project, edge: Edge): Use[] {
  const { to } = edge;
  if (to === undefined) return [];
  const direct = (name: string): Origin => ({ file: to, name, route: [] });
  const base = { edge: { ...edge, to }, line: edge.line, column: edge.column };
  if (edge.names.length === 0) return [{ ...base, symbol: undefined, origin: direct('*') }];
  return edge.names.flatMap((imported) =>
    namesTaken(imported).map((name) => ({
      ...base,
      line: imported.line,
      column: imported.column,
      symbol: name === '*' || name === 'default' ? (imported.local ?? (name === '*' ? undefined : name)) : name,
      origin: graph.originOf(to, name) ?? direct(name),
    })),
  );
}

/** "src/a.ts", or "src/a.ts (through src/index.ts)". */
export function describeRoute({ file, route }: Origin): string {
  const shown = route.length > 3 ? [route[0], '…', route.at(-1)] : route;
  return route.length > 0 ? `${file} (through ${shown.join(' → ')})` : file;
}

export function isType({ modules }: Project, { file, name }: Origin): boolean {
  return modules.get(file)?.exports.some((each) => each.name === name && each.isType) ?? false;
}

/** The declaration's place, for a finding's `related`. */
export function placeOf({ modules }: Project, { file, name }: Origin): { file: string; line: number } {
  return { file, line: modules.get(file)?.exports.find((each) => each.name === name)?.line ?? 1 };
}

/** For a use of a whole module, the same use of each file that the module re-exports, nearest first. */
export function passedOnBy({ graph }: Project, use: Use): Use[] {
  const { file, name, route } = use.origin;
  if (name !== '*') return [];
  const through = (origin: Origin): Use => ({ ...use, origin: { ...origin, route: [...route, ...origin.route] } });
  const members = use.edge.names.find(({ local }) => local === use.symbol)?.members;
  if (members) return members.flatMap((member) => graph.originOf(file, member) ?? []).map(through);
  const origins = new Map<string, Origin>([[file, { file, name, route: [] }]]);
  for (const { file: barrel, name: taken, route: before } of origins.values()) {
    const reexports = taken === '*' ? graph.edgesFrom(barrel).filter(({ kind }) => kind === 'reexport') : [];
    for (const { to, names } of reexports) {
      for (const origin of to ? names.flatMap((each) => graph.originOf(to, each.name) ?? []) : []) {
        if (!origins.has(origin.file))
          origins.set(origin.file, { ...origin, route: [...before, barrel, ...origin.route] });
      }
    }
  }
  return [...origins.values()].slice(1).map(through);
}
