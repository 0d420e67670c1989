import type { Import } from '../../model/facts.ts';
import { folderOf } from '../paths.ts';
import type { Edge } from '../project.ts';
import type { Layout, Resolve } from './resolver.ts';

/** One edge for each file that an import may load, or a single edge when it loads none of ours. */
export function toEdges(from: string, imports: readonly Import[], resolve: Resolve, { tsconfigs }: Layout): Edge[] {
  const erases = !tsconfigs.at(folderOf(from))[0]?.keepsImports;
  return imports.flatMap((found): Edge[] => {
    const { files, packages, missing } = resolve(from, found.specifier);
    const typeOnly = found.typeOnly || (erases && found.names.length > 0 && found.names.every((name) => name.typeOnly));
    const edge = { ...found, from, typeOnly };
    if (files.length === 0 && packages.length === 0) return [{ ...edge, missing }];
    return Array.from({ length: Math.max(files.length, packages.length) }, (_, index) => ({
      ...edge,
      to: files[index],
      package: packages[index],
    }));
  });
}

/** Whether loading the importer loads the target there and then. */
export function loadsAtOnce(edge: Edge): edge is Edge & { to: string } {
  const isEager = edge.kind === 'static' || edge.kind === 'reexport' || edge.kind === 'require';
  return isEager && !edge.typeOnly && edge.to !== undefined;
}
