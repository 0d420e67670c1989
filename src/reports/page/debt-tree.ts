import { groupBy, sum } from '../../model/collections.ts';
import { categoryOf } from '../../model/debt.ts';
import type { ReportData } from '../html/data.ts';

/** A file or folder with debt. */
export interface DebtNode {
  /** From its parent. Folders with one child each are joined, as in `src/lib`. */
  name: string;
  path: string;
  debt: number;
  /** The category with the most debt in it. */
  category: string;
  /** The most debt first. Empty for a file. */
  children: DebtNode[];
}

interface Item {
  parts: string[];
  category: string;
  debt: number;
}

const debtIn = (items: readonly Item[]): number => sum(items.map(({ debt }) => debt));

/** `items` share their first `to` parts, of which the parent has named `from`. */
function toNode(items: Item[], from: number, to: number): DebtNode {
  const { parts } = items[0]!;
  const below = parts.length > to ? [...groupBy(items, (item) => item.parts[to]).values()] : [];
  if (below.length === 1 && (to > 0 || parts.length > 1)) return toNode(items, from, to + 1);
  const categories = [...groupBy(items, ({ category }) => category)].sort(([, a], [, b]) => debtIn(b) - debtIn(a));
  return {
    name: parts.slice(from, to).join('/'),
    path: parts.slice(0, to).join('/'),
    debt: debtIn(items),
    category: categories[0]![0],
    children: below.map((group) => toNode(group, to, to + 1)).sort((a, b) => b.debt - a.debt),
  };
}

export function debtTree({ findings, files }: ReportData): DebtNode | undefined {
  const parts = files.map(({ path }) => path.split('/'));
  const items = findings
    .filter(({ debt }) => debt > 0)
    .map(({ file, rule, debt }) => ({ parts: parts[file]!, category: categoryOf(rule), debt }));
  return items.length > 0 ? toNode(items, 0, 0) : undefined;
}

/** The nodes from the root down to the one at `path`. */
export function trailTo(node: DebtNode, path: string): DebtNode[] {
  const next = node.children.find((child) => `${path}/`.startsWith(`${child.path}/`));
  return next ? [node, ...trailTo(next, path)] : [node];
}

/** What a folder holds, where each folder with more than `limit` debt gives way to what it holds. A file holds itself. */
export function opened(folder: DebtNode, limit: number): DebtNode[] {
  if (folder.children.length === 0) return [folder];
  return folder.children
    .flatMap((child) => {
      if (child.children.length === 0 || child.debt <= limit) return [child];
      return opened(child, limit).map((inner) => ({ ...inner, name: `${child.name}/${inner.name}` }));
    })
    .sort((a, b) => b.debt - a.debt);
}
