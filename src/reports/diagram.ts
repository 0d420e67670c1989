import { count } from '../model/words.ts';
import type { GroupGraph } from '../model/group-graph.ts';
import type { ArchitectureGraph } from '../scanners/architecture-graph.ts';
import { printable } from './printable.ts';

const RED = '#d1242f';

interface Drawing {
  id: string;
  title: string;
  boxes: { id: string; label: string }[];
  arrows: { from: string; to: string; label: string; broken: boolean }[];
}

/** Ids are ours, so users' names appear only inside labels. */
function toDrawing(id: string, title: string, { nodes, edges }: GroupGraph): Drawing {
  const ids = new Map(nodes.map(({ name }, index) => [name, `${id}${index}`]));
  return {
    id,
    title,
    boxes: nodes.map(({ name, files }) => ({
      id: ids.get(name)!,
      label: `${printable(name)} (${count(files, 'file')})`,
    })),
    arrows: edges.map(({ from, to, imports, violations }) => ({
      from: ids.get(from)!,
      to: ids.get(to)!,
      label: violations > 0 ? count(violations, 'violation') : String(imports),
      broken: violations > 0,
    })),
  };
}

function drawingsOf({ layers, domains }: ArchitectureGraph): Drawing[] {
  const drawings = [toDrawing('layer', 'Layers', layers), toDrawing('domain', 'Domains', domains)];
  return drawings.filter(({ boxes }) => boxes.length > 0);
}

export function renderMermaid(graph: ArchitectureGraph): string {
  const quote = (text: string): string => `"${text.replace(/["#&<>`%$\\]/g, (sign) => `#${sign.charCodeAt(0)};`)}"`;
  const drawings = drawingsOf(graph);
  const broken = drawings.flatMap(({ arrows }) => arrows).flatMap((arrow, index) => (arrow.broken ? [index] : []));
  return [
    'flowchart TD',
    ...drawings.flatMap(({ id, title, boxes, arrows }) => [
      `  subgraph ${id}s [${title}]`,
      ...boxes.map((box) => `    ${box.id}[${quote(box.label)}]`),
      ...arrows.map((arrow) => `    ${arrow.from} ${arrow.broken ? '-.->' : '-->'}|${quote(arrow.label)}| ${arrow.to}`),
      '  end',
    ]),
    ...(broken.length > 0 ? [`  linkStyle ${broken.join(',')} stroke:${RED},color:${RED},stroke-width:2px`] : []),
  ].join('\n');
}

export function renderDot(graph: ArchitectureGraph): string {
  const quote = (text: string): string => `"${text.replace(/["\\]/g, '\\$&')}"`;
  // A violation must not pull its ends out of the order that the legal imports give them.
  const marked = `, color="${RED}", fontcolor="${RED}", style=dashed, constraint=false`;
  return [
    'digraph entropy {',
    '  node [shape=box, style=rounded];',
    ...drawingsOf(graph).flatMap(({ id, title, boxes, arrows }) => [
      `  subgraph cluster_${id}s {`,
      `    label=${quote(title)};`,
      ...boxes.map((box) => `    ${box.id} [label=${quote(box.label)}];`),
      ...arrows.map(
        ({ from, to, label, broken }) => `    ${from} -> ${to} [label=${quote(label)}${broken ? marked : ''}];`,
      ),
      '  }',
    ]),
    '}',
  ].join('\n');
}
