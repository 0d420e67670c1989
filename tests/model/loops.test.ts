import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loopGroups, shortestPath } from '../../src/model/loops.ts';

const SIZE = 8;
const nodes = [...Array(SIZE).keys()];
const graphs = fc.array(fc.subarray(nodes, { maxLength: 3 }), { minLength: SIZE, maxLength: SIZE });

/** All shortest distances, the slow and plain way. */
function distances(graph: number[][]) {
  const far = nodes.map((from) => nodes.map((to) => (graph[from]!.includes(to) ? 1 : Infinity)));
  for (const via of nodes)
    for (const a of nodes) for (const b of nodes) far[a]![b] = Math.min(far[a]![b]!, far[a]![via]! + far[via]![b]!);
  return far;
}

test('two nodes share a group exactly when each reaches the other, and paths are shortest', () => {
  fc.assert(
    fc.property(graphs, (graph) => {
      const far = distances(graph);
      const groups = loopGroups(nodes, (node) => graph[node]!);
      for (const a of nodes) {
        for (const b of nodes) {
          expect(shortestPath(a, b, (node) => graph[node]!)?.length ?? Infinity).toBe(far[a]![b]);
          if (a !== b)
            expect(groups.some((group) => group.includes(a) && group.includes(b))).toBe(
              far[a]![b]! + far[b]![a]! < Infinity,
            );
        }
      }
    }),
    { seed: 3, numRuns: 60 },
  );
});

test('a ring of 100,000 is one group', () => {
  expect(loopGroups([0], (node) => [(node + 1) % 100_000]).map(({ length }) => length)).toEqual([100_000]);
});
