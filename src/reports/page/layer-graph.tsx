import type { VNode } from 'preact';
import { sum } from '../../model/collections.ts';
import type { GroupGraph } from '../../model/group-graph.ts';
import { count } from '../../model/words.ts';
import { toHash } from './filter.ts';
import { Card, Empty, Swatch } from './parts.tsx';

const WIDTH = 520;
const BOX = { width: 190, height: 34, step: 50, left: 165 };
const WIDEST_ARC = 195;
const LONGEST_NAME = 16;

interface ArcProps {
  edge: GroupGraph['edges'][number];
  /** Rows, from the top. */
  from: number;
  to: number;
  rows: number;
}

const middleOf = (row: number): number => row * BOX.step + BOX.step / 2;

/** Allowed imports bow out to the left and violations to the right, the further the more layers they pass. */
function Arc({ edge, from, to, rows }: ArcProps): VNode {
  const broken = edge.violations > 0;
  const amount = broken ? edge.violations : edge.imports;
  const side = broken ? 1 : -1;
  const x = broken ? BOX.left + BOX.width + 2 : BOX.left - 2;
  const reach = side * (30 + ((WIDEST_ARC - 30) * (Math.abs(to - from) - 0.5)) / Math.max(rows - 1, 3));
  // An arc leaves and meets its boxes on the halves that face each other, so that arrivals and departures part.
  const lean = Math.sign(to - from) * 6;
  const [start, end] = [middleOf(from) + lean, middleOf(to) - lean];
  const label = `${edge.from} to ${edge.to}: ${count(amount, broken ? 'violation' : 'import')}`;
  const arc = (
    <g class={broken ? 'arc broken' : 'arc'}>
      <title>{label}</title>
      <path
        d={`M${x} ${start}C${x + reach} ${start} ${x + reach} ${end} ${x + side * 7} ${end}`}
        stroke-width={1 + Math.log10(amount) * 1.3}
      />
      <polygon points={`${x},${end} ${x + side * 9},${end - 5} ${x + side * 9},${end + 5}`} />
      {broken && (
        <text x={x + reach * 0.75} y={(start + end) / 2}>
          {amount}
        </text>
      )}
    </g>
  );
  if (!broken) return arc;
  return (
    <a href={toHash({ rule: 'layers/direction', layer: edge.from })} aria-label={label}>
      {arc}
    </a>
  );
}

function Box({ layer: { name, files }, row }: { layer: GroupGraph['nodes'][number]; row: number }): VNode {
  const y = middleOf(row);
  return (
    <a class="box" href={toHash({ layer: name })} aria-label={`${name}: ${count(files, 'file')}`}>
      <rect x={BOX.left} y={y - BOX.height / 2} width={BOX.width} height={BOX.height} rx="8" />
      <text x={BOX.left + 12} y={y}>
        {name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name}
      </text>
      <text class="size" x={BOX.left + BOX.width - 12} y={y}>
        {count(files, 'file')}
      </text>
    </a>
  );
}

export function LayerGraph({ graph: { nodes, edges } }: { graph: GroupGraph }): VNode {
  if (nodes.length === 0) {
    return (
      <Card title="Layers">
        <Empty>
          No layers are set. Run <code>entropy init</code> to infer them from the imports.
        </Empty>
      </Card>
    );
  }
  // The last layer may import all others, so it goes on top and allowed imports point down.
  const stack = nodes.toReversed();
  const rowOf = (layer: string): number => stack.findIndex(({ name }) => name === layer);
  const note = (
    <span class="legend">
      <span>
        <Swatch category="other" /> Allowed imports point down
      </span>
      <span>
        <Swatch category="F" /> {count(sum(edges.map(({ violations }) => violations)), 'violation')}
      </span>
    </span>
  );
  return (
    <Card title="Layers" note={note}>
      <svg class="layers" viewBox={`0 0 ${WIDTH} ${stack.length * BOX.step}`} role="group" aria-label="Layer graph">
        {edges.map((edge) => (
          <Arc edge={edge} from={rowOf(edge.from)} to={rowOf(edge.to)} rows={stack.length} />
        ))}
        {stack.map((layer, row) => (
          <Box layer={layer} row={row} />
        ))}
      </svg>
    </Card>
  );
}
