import { printable } from './printable.ts';

type Row = readonly string[];

/** Lines for a terminal, in columns two spaces apart. Cells may be users' text. */
export function inColumns(rows: readonly Row[]): string[] {
  const lines = rows.map((cells) => cells.map(printable));
  const widths = (lines[0] ?? []).map((_, column) =>
    lines.reduce((width, cells) => Math.max(width, cells[column]?.length ?? 0), 0),
  );
  const padded = (cell: string, column: number): string => cell.padEnd(widths[column]!);
  return lines.map((cells) => cells.map(padded).join('  ').trimEnd());
}

export function textTable(head: Row, rows: readonly Row[]): string {
  return inColumns([head, ...rows]).join('\n');
}
