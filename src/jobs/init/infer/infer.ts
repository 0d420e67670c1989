import { compareText, groupBy, memoize, sum } from '../../../model/collections.ts';
import { createArchitecture } from '../../../workspace/architecture.ts';
import { literalGlob } from '../../../workspace/globs.ts';
import { folderOf, foldersUp, joinPath, nameOf } from '../../../workspace/paths.ts';
import type { Edge, Project } from '../../../workspace/project.ts';
import { usualLayer, usualRank } from './conventions.ts';
import { bestOrder, MAX_LAYERS } from './layer-order.ts';
import { shapeOf, type Shape } from './shapes.ts';

export interface InferredLayer {
  name: string;
  paths: string[];
  files: number;
  /** Its imports of later layers. */
  broken: number;
}

export interface Inferred {
  description: string;
  layers: InferredLayer[];
  domains: string[];
  providers: string[];
  /** Imports between layers. */
  imports: number;
}

/** Feature folders are proposed as domains only if they nearly keep to their boundaries already. */
const TOLERATED_CROSSINGS = { count: 5, share: 0.05 };

function inferDomains(project: Project, { features }: Shape, edges: readonly Edge[]): string[] {
  if (features === undefined) return [];
  const folders = new Set(edges.flatMap(({ from, to }) => [from, to!]).flatMap((file) => foldersUp(folderOf(file))));
  const children = [...folders]
    .filter((folder) => folder !== '' && folderOf(folder) === features)
    .toSorted(compareText);
  const chosen = children.filter(
    (folder) => !/^(shared|types|config)$/.test(usualLayer(nameOf(folder)) ?? '') && nameOf(folder) !== 'providers',
  );
  if (chosen.length < 2) return [];
  const domains = chosen.length === children.length ? [joinPath(literalGlob(features), '*')] : chosen.map(literalGlob);
  const { domainOf, breaksBoundary } = createArchitecture({ ...project.settings, domains }, project.tree);
  const inside = edges.filter(({ from }) => domainOf(from));
  const crossings = inside.filter(({ from, to }) => breaksBoundary(from, to!)).length;
  return crossings <= Math.max(TOLERATED_CROSSINGS.count, inside.length * TOLERATED_CROSSINGS.share) ? domains : [];
}

/** Proposes layers and domains from the folders, in the order that the fewest real imports break. */
export function inferArchitecture(project: Project): Inferred {
  const files = [...project.modules.values()].filter(({ role }) => role === 'source').map(({ file }) => file);
  const shape = shapeOf(project, files);
  const place = memoize(shape.place);
  const edges = files
    .flatMap((file) => project.graph.edgesFrom(file))
    .filter(({ to, kind }) => to && kind !== 'mention');
  const links = edges
    .map(({ from, to }) => [from, to!].map((file) => place(file)?.name))
    .filter(([from, to]) => from && to && from !== to);

  const members = groupBy(files.filter(place), (file) => place(file)!.name);
  const pathsOf = (name: string): string[] =>
    [...new Set(members.get(name)?.map((file) => place(file)!.glob))].toSorted(compareText);
  const labelOf = (name: string): string => {
    const [word, ...others] = new Set(members.get(name)!.map((file) => place(file)!.word));
    return others.length === 0 ? word! : name;
  };
  const rankOf = (name: string): number => usualRank(pathsOf(name)[0]!.startsWith('apps/') ? 'app' : name);
  const weights = groupBy(links.flat(), (name) => name);
  const weightOf = (name: string): number => weights.get(name)?.length ?? 0;
  // A folder that no import ties to the others has no place in an order, unless its name gives it one.
  const names = [...members.keys()]
    .filter((name) => name !== 'providers' && (weightOf(name) > 0 || usualLayer(name)))
    .toSorted((a, b) => weightOf(b) - weightOf(a) || compareText(a, b))
    .slice(0, MAX_LAYERS)
    .toSorted((a, b) => rankOf(a) - rankOf(b) || compareText(a, b));

  const counts = groupBy(links, (link) => link.join('\0'));
  const imports = names.map((from) => names.map((to) => counts.get(`${from}\0${to}`)?.length ?? 0));
  const order = bestOrder(imports);
  const layers = order.map((layer, position) => ({
    name: labelOf(names[layer]!),
    paths: pathsOf(names[layer]!),
    files: members.get(names[layer]!)!.length,
    broken: sum(order.slice(position + 1).map((later) => imports[layer]![later]!)),
  }));
  return {
    description: shape.description,
    layers: layers.length > 1 ? layers : [],
    domains: inferDomains(project, shape, edges),
    providers: pathsOf('providers'),
    imports: sum(imports.flat()),
  };
}
