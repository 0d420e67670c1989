import type { Command } from 'commander';
import type { Diagnosis } from '../../jobs/doctor/doctor.ts';
import { printable } from '../../reports/printable.ts';
import { addExamples, dirArgument, formatOption } from '../options.ts';
import { print, printJson } from '../output.ts';

function render({ checks, harness }: Diagnosis): string {
  const lines = checks.flatMap(({ status, name, message, remedy }) => {
    const start = `${status.padEnd(9)}${name.padEnd(13)}`;
    return [start + message, ...(remedy ? [' '.repeat(start.length) + remedy] : [])];
  });
  const rating = [
    `Harness level ${harness.level} of 3: ${harness.name}`,
    ...harness.evidence.map((line) => `  ${line}`),
  ];
  return [...lines, '', ...rating, `Next: ${harness.next}`].map(printable).join('\n');
}

async function doctor(dir: string, options: { format: string; github?: boolean }): Promise<void> {
  const { openRepository } = await import('../../workspace/git.ts');
  const { diagnose } = await import('../../jobs/doctor/doctor.ts');
  const diagnosis = await diagnose(await openRepository(dir), options);
  if (options.format === 'json') printJson(diagnosis);
  else print(render(diagnosis));
  if (diagnosis.checks.some(({ status }) => status === 'fault')) process.exitCode = 1;
}

export function define(command: Command): void {
  command
    .addArgument(dirArgument())
    .option('--github', 'also try the GitHub token, and read the gaps from issues; nothing is written')
    .addOption(formatOption(['text', 'json']));
  addExamples(command, 'entropy doctor', 'entropy doctor --github --format json').action(doctor);
}
