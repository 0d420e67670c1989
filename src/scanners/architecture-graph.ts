import { compareText, groupBy } from '../model/collections.ts';
import type { Finding } from '../model/finding.ts';
import type { GroupGraph } from '../model/group-graph.ts';
import { governedEdges, usesOf } from '../rules/layers/uses.ts';
import type { Project } from '../workspace/project.ts';

export interface ArchitectureGraph {
  layers: GroupGraph;
  domains: GroupGraph;
}

function groupGraph(
  project: Project,
  groupOf: (file: string) => string | undefined,
  violations: readonly Finding[],
): GroupGraph {
  const edges = new Map<string, GroupGraph['edges'][number]>();
  const tally = (field: 'imports' | 'violations', from: string | undefined, to: string | undefined): void => {
    if (from === undefined || to === undefined || from === to) return;
    const key = JSON.stringify([from, to]);
    if (!edges.has(key)) edges.set(key, { from, to, imports: 0, violations: 0 });
    edges.get(key)![field]++;
  };
  for (const { edge, origin } of governedEdges(project, groupOf).flatMap((each) => usesOf(project, each))) {
    tally('imports', groupOf(edge.from), groupOf(origin.file));
  }
  for (const { file, related } of violations)
    tally('violations', groupOf(file), related?.[0] && groupOf(related[0].file));
  const members = groupBy([...project.modules.keys()], groupOf);
  return {
    nodes: [...members].flatMap(([name, files]) => (name === undefined ? [] : [{ name, files: files.length }])),
    edges: [...edges.values()].toSorted((a, b) => compareText(a.from, b.from) || compareText(a.to, b.to)),
  };
}

/** Pass accepted findings too: a violation in the baseline is still one. Layers come in the order of the settings. */
export function architectureGraph(project: Project, findings: readonly Finding[]): ArchitectureGraph {
  const of = (rule: string): Finding[] => findings.filter((finding) => finding.rule === rule);
  const layers = groupGraph(project, project.layerOf, of('layers/direction'));
  const nodes = project.settings.layers.map(
    ({ name }) => layers.nodes.find((node) => node.name === name) ?? { name, files: 0 },
  );
  return { layers: { ...layers, nodes }, domains: groupGraph(project, project.domainOf, of('layers/cross-domain')) };
}
