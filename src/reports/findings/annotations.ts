import type { Finding } from '../../model/finding.ts';
import { printable } from '../printable.ts';
import { ranked, summaryOf, withoutExposure, type Result } from './overview.ts';

const LEVELS = { error: 'error', warning: 'warning', info: 'notice' };

function command(level: string, properties: Record<string, string | number | undefined>, ...lines: string[]): string {
  const pairs = Object.entries(properties)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${String(value).replace(/[%:,\p{Cc}]/gu, encodeURIComponent)}`);
  const text = lines.map((line) => printable(line).replaceAll('%', '%25')).join('%0A');
  return `::${level} ${pairs.join(',')}::${text}`;
}

function annotation({ rule, severity, file, line, endLine = line, column, message, fix }: Finding): string {
  // GitHub takes a column only for a single line.
  const range = endLine > line ? { line, endLine } : { line, col: column };
  return command(LEVELS[severity], { file, ...range, title: rule }, message, `Fix: ${fix}`);
}

/** Workflow commands for GitHub Actions. It shows only the first few of each level, so the order matters. */
export function renderAnnotations(result: Result): string {
  const { findings, withheld } = withoutExposure(result);
  return [
    ...result.diagnostics.map(({ file, message, blocking }) =>
      command(blocking ? 'error' : 'notice', { file, title: 'entropy' }, message),
    ),
    ...(withheld ? [command('warning', { title: 'entropy' }, withheld)] : []),
    ...ranked(findings).map(annotation),
    summaryOf(result),
  ].join('\n');
}
