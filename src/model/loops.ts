/** Graph searches with no recursion and no cap, so that a loop of any length is found. */

type Next<Node> = (node: Node) => readonly Node[];

/** The groups of two or more nodes that all reach one another (Tarjan's algorithm). */
export function loopGroups<Node>(nodes: Iterable<Node>, next: Next<Node>): Node[][] {
  const order = new Map<Node, number>();
  const open: Node[] = [];
  const closed = new Set<Node>();
  const groups: Node[][] = [];
  const path: { node: Node; targets: readonly Node[]; position: number; lowest: number }[] = [];

  function enter(node: Node): void {
    path.push({ node, targets: next(node), position: 0, lowest: order.size });
    order.set(node, order.size);
    open.push(node);
  }

  function leave(): void {
    const { node, lowest } = path.pop()!;
    const parent = path.at(-1);
    if (parent) parent.lowest = Math.min(parent.lowest, lowest);
    if (lowest !== order.get(node)) return;
    const group = open.splice(open.lastIndexOf(node));
    for (const member of group) closed.add(member);
    if (group.length > 1) groups.push(group);
  }

  for (const start of nodes) {
    if (!order.has(start)) enter(start);
    for (let step = path.at(-1); step; step = path.at(-1)) {
      const target = step.targets[step.position++];
      if (target === undefined) leave();
      else if (!order.has(target)) enter(target);
      else if (!closed.has(target)) step.lowest = Math.min(step.lowest, order.get(target)!);
    }
  }
  return groups;
}

/** The nodes of a shortest path of at least one step, `from` included and `to` left out. */
export function shortestPath<Node>(from: Node, to: Node, next: Next<Node>): Node[] | undefined {
  const cameFrom = new Map<Node, Node | undefined>([[from, undefined]]);
  for (const node of cameFrom.keys()) {
    for (const target of next(node)) {
      if (target === to) {
        const path: Node[] = [];
        for (let step: Node | undefined = node; step !== undefined; step = cameFrom.get(step)) path.push(step);
        return path.reverse();
      }
      if (!cameFrom.has(target)) cameFrom.set(target, node);
    }
  }
  return undefined;
}
