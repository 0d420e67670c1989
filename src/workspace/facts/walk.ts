import { visitorKeys, type Node } from 'oxc-parser';
import type { Visitor } from '../../model/rule.ts';

type Handler = (node: Node) => void;

interface Step {
  keys: readonly string[];
  enter: Handler[];
  exit: Handler[];
}

/** Walks a tree once for all visitors, keeping `ancestors` filled with the nodes around the current one. */
export function walk(root: Node, visitors: readonly Visitor[], ancestors: Node[] = []): void {
  const steps = new Map<string, Step>();
  const everywhere = visitors.flatMap((visitor) => visitor['*'] ?? []);
  const stepOf = (type: string): Step => {
    let step = steps.get(type);
    if (!step) steps.set(type, (step = { keys: visitorKeys[type] ?? [], enter: [...everywhere], exit: [] }));
    return step;
  };
  for (const visitor of visitors) {
    for (const [key, handler] of Object.entries(visitor) as [string, Handler | undefined][]) {
      if (!handler) continue;
      if (key.endsWith(':exit')) stepOf(key.slice(0, -':exit'.length)).exit.push(handler);
      else stepOf(key).enter.push(handler);
    }
  }
  const visitChild = (child: Node | null | (Node | null)[] | undefined): void => {
    if (!Array.isArray(child)) return child ? visit(child) : undefined;
    for (const item of child) if (item) visit(item);
  };
  const visit = (node: Node): void => {
    const { keys, enter, exit } = stepOf(node.type);
    for (const handler of enter) handler(node);
    ancestors.push(node);
    for (const key of keys) visitChild(node[key as keyof Node] as Parameters<typeof visitChild>[0]);
    ancestors.pop();
    for (const handler of exit) handler(node);
  };
  visit(root);
}
