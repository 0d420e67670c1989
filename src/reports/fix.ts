import picocolors from 'picocolors';
import type { Check, FixReport } from '../model/change.ts';
import { groupBy, sum } from '../model/collections.ts';
import { diagnosticText, type Finding } from '../model/finding.ts';
import { blockersOf } from '../model/scan-result.ts';
import { count, listOf } from '../model/words.ts';
import type { Colors } from './findings/terminal.ts';
import { CHECK_OUTCOMES } from './night/pull-request.ts';
import { printable } from './printable.ts';

const MAX_LINES = 12;

const nameOf = ({ file, symbol }: Finding): string => (symbol ? `${symbol} in ${file}` : file);

function capped(lines: readonly string[], all: boolean): string[] {
  const shown = all ? lines : lines.slice(0, MAX_LINES);
  const more = lines.length > shown.length ? [`and ${lines.length - shown.length} more (--all lists them)`] : [];
  return [...shown, ...more].map((line) => `  ${printable(line)}`);
}

function fixedLines({ fixed, files, dryRun, score }: FixReport, colors: Colors, all: boolean): string[] {
  const size = `+${sum(files.map(({ added }) => added))} −${sum(files.map(({ removed }) => removed))}`;
  const change = score ? ` Score ${score.before.value.toFixed(1)} → ${score.after.value.toFixed(1)}.` : '';
  const headline = `${dryRun ? 'Would fix' : 'Fixed'} ${count(fixed.length, 'finding')} in ${count(files.length, 'file')}`;
  return [
    `${colors.bold(headline)} (${size}).${change}`,
    ...[...groupBy(fixed, ({ rule }) => rule)].flatMap(([rule, findings]) => [
      `${colors.cyan(printable(rule))} ${colors.dim(`(${findings.length})`)}`,
      ...capped(findings.map(nameOf), all),
    ]),
  ];
}

function checkLines({ checks, verified }: FixReport, colors: Colors): string[] {
  const line = ({ name, outcome, note }: Check): string =>
    `  ${printable(`${name}: ${CHECK_OUTCOMES[outcome]}${note ? `. ${note}` : ''}`)}`;
  const verdict = verified
    ? colors.green('Verified')
    : `${colors.yellow('Not fully verified')}: the repository's own checks are absent, could not run or already fail.`;
  return [verdict, ...checks.map(line)];
}

function leftLines({ left }: FixReport, all: boolean): string[] {
  const byReason = [...groupBy(left, ({ reason }) => reason)].map(
    ([reason, entries]) =>
      `${listOf(
        entries.flatMap(({ findings }) => findings.map(nameOf)),
        all ? Infinity : 2,
      )}: ${reason}`,
  );
  return left.length > 0 ? ['Left alone', ...capped(byReason, all)] : [];
}

/** What `fix` prints for a person. */
export function fixSummary(report: FixReport, { color = false, all = false }): string {
  const colors = picocolors.createColors(color);
  if (!report.complete) {
    const causes = blockersOf(report).map(diagnosticText);
    return [colors.red('The scan is incomplete, so nothing was changed.'), ...capped(causes, true)].join('\n');
  }
  const done =
    report.fixed.length > 0
      ? [fixedLines(report, colors, all), checkLines(report, colors)]
      : [['Nothing to fix automatically. "entropy scan" lists any findings that need a person.']];
  const caveats = report.caveats.length > 0 ? ['Worth a look', ...capped(report.caveats, all)] : [];
  return [...done, caveats, leftLines(report, all)]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
