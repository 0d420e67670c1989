/** The search tries every subset of the layers. */
export const MAX_LAYERS = 16;

/**
 * The order, as indexes, in which the fewest imports point to a later layer. `imports[a][b]` counts those from a to b.
 * Among equally good orders it takes the one closest to the given one.
 */
export function bestOrder(imports: readonly (readonly number[])[]): number[] {
  const size = imports.length;
  const indexes = [...imports.keys()];
  // For each set of layers placed first, as bits: its least cost, and the layer that comes last in it.
  const costs = new Float64Array(2 ** size).fill(Infinity);
  const lasts = new Uint8Array(2 ** size);
  costs[0] = 0;
  for (let placed = 0; placed < costs.length; placed++) {
    const waiting = indexes.filter((layer) => !(placed & (1 << layer)));
    for (const layer of waiting) {
      let cost = costs[placed]!;
      // One broken import outweighs any amount of reordering.
      for (const later of waiting)
        if (later !== layer) cost += imports[layer]![later]! * size ** 2 + Number(later < layer);
      const grown = placed | (1 << layer);
      if (cost >= costs[grown]!) continue;
      costs[grown] = cost;
      lasts[grown] = layer;
    }
  }
  const order: number[] = [];
  for (let placed = costs.length - 1; placed > 0; placed ^= 1 << order[0]!) order.unshift(lasts[placed]!);
  return order;
}
