import type { Settings } from '../config/schema.ts';
import type { Role } from '../model/facts.ts';
import { toEdges } from '../workspace/imports/edges.ts';
import { createGraph } from '../workspace/imports/graph.ts';
import { settleMissing } from '../workspace/imports/missing.ts';
import type { Layout, Resolve } from '../workspace/imports/resolver.ts';
import { folderOf } from '../workspace/paths.ts';
import type { Architecture, Edge, Module, Project } from '../workspace/project.ts';
import { roleByPath } from '../workspace/roles.ts';
import type { Tree } from '../workspace/tree.ts';
import type { FileFacts } from './parsing/file-facts.ts';

export type Liveness = Pick<Project, 'isEntry' | 'isPublished' | 'isLive' | 'isShipped'>;

/** A project before we know what is alive in it. */
export type Structure = Omit<Project, keyof Liveness>;

/** What a structure is built from. The dead-code analysis reads it too. */
export interface Groundwork {
  tree: Tree;
  settings: Settings;
  architecture: Architecture;
  layout: Layout;
  resolve: Resolve;
  facts: ReadonlyMap<string, FileFacts>;
}

/** `resolved` holds the edges of files that were resolved already. */
export async function buildStructure(
  groundwork: Groundwork,
  resolved?: ReadonlyMap<string, Edge[]>,
): Promise<Structure> {
  const { tree, settings, architecture, layout, resolve, facts } = groundwork;
  const modules = new Map<string, Module>();
  const edges = new Map<string, Edge[]>();
  for (const [file, { role, links, code }] of facts) {
    if (!links) continue;
    const { declarations = [], effects = true, size = { lines: 0, parts: [] } } = code ?? {};
    modules.set(file, { file, role, exports: links.exports, declarations, effects, size });
    edges.set(file, resolved?.get(file) ?? toEdges(file, links.imports, resolve, layout));
  }
  await settleMissing(tree, edges.values());
  return {
    ...architecture,
    tree,
    settings,
    modules,
    graph: createGraph(edges, (file) => modules.get(file)?.exports ?? []),
    packages: layout.packages.all,
    packageOf: (file) => layout.packages.above(folderOf(file))[0],
    roleOf: (file): Role => facts.get(file)?.role ?? roleByPath(file),
  };
}
