import { InvalidArgumentError, Option, type Command } from 'commander';
import { GAP_SEVERITIES, parseSeverity, type GapSeverity } from '../../model/gaps/severity.ts';
import { addExamples, formatOption } from '../options.ts';

const loadActions = (): Promise<typeof import('../gap-actions.ts')> => import('../gap-actions.ts');

function severityOption(): Option {
  const description = `${GAP_SEVERITIES.join(', ')}; also P0 to P3 and SEV1 to SEV4`;
  return new Option('--severity <severity>', description).argParser((typed): GapSeverity => {
    const severity = parseSeverity(typed);
    if (severity) return severity;
    throw new InvalidArgumentError(`Choose from ${GAP_SEVERITIES.join(', ')}.`);
  });
}

function subcommand(gap: Command, usage: string, summary: string, ...examples: string[]): Command {
  const command = gap.command(usage).description(summary);
  command.option('--publish', 'work on GitHub issues, not on the local entropy-state branch');
  return addExamples(command, ...examples.map((example) => `entropy gap ${example}`));
}

export function define(gap: Command): void {
  addExamples(gap, 'entropy gap open --title "Checkout charges twice" --severity high', 'entropy gap list');

  subcommand(gap, 'open', 'Open a gap and print its id', 'open --title "Checkout charges twice" --severity high')
    .requiredOption('--title <text>', 'what failed; an open gap with this title is used again')
    .addOption(severityOption().makeOptionMandatory())
    .option('--detected <date>', 'when it was noticed, in UTC unless it says otherwise (default: now)')
    .option('--body <text>', 'more about the failure')
    .option('--steps <text>', 'how to reproduce it')
    .option('--path <paths...>', 'the files or folders concerned')
    .addOption(formatOption(['text', 'json']))
    .action(async (options) => (await loadActions()).open(options));

  subcommand(gap, 'list', 'List the gaps, most urgent first', 'list', 'list --format json --fail-on-breach')
    .option('--all', 'list every closed gap too')
    .option('--fail-on-breach', 'exit 1 if an open gap has breached its SLA')
    .addOption(formatOption(['text', 'json']))
    .action(async (options) => (await loadActions()).list(options));

  subcommand(gap, 'show <id>', 'Show one gap with its text', 'show G-3fa9c1')
    .addOption(formatOption(['text', 'json']))
    .action(async (id, options) => (await loadActions()).show(id, options));

  subcommand(gap, 'triage', 'Set severity, assign, link, ask for steps, escalate and reopen', 'triage --publish')
    .addOption(formatOption(['text', 'json']))
    .action(async (options) => (await loadActions()).triage(options));

  subcommand(gap, 'update <id>', 'Change severity, pause, assign, drop or reopen a gap', 'update G-3fa9c1 --pause')
    .addOption(severityOption())
    .addOption(new Option('--pause', 'stop its clocks').conflicts('resume'))
    .option('--resume', 'start its clocks again')
    .option('--assign <logins...>', 'add assignees')
    .addOption(new Option('--not-planned', 'close it with no fix and no case').conflicts('reopen'))
    .option('--reopen', 'open it again')
    .action(async (id, options) => (await loadActions()).update(id, options));

  subcommand(
    gap,
    'close <id>',
    "Close a gap, if its case fails on the fix's parent and passes on the fix",
    'close G-3fa9c1 --fix HEAD --case tests/cart.test.ts --check "npx vitest run tests/cart.test.ts"',
    'close 12 --publish --fix 4be21d0 --case custom/use-clock',
  )
    .requiredOption('--fix <commit>', 'the commit that fixed the failure')
    .requiredOption('--case <file>', 'the test file as HEAD has it, or the id of a house rule')
    .option('--check <command>', "runs the case from the repository's root; a house rule needs none")
    .option('--cause <text>', "why it happened, for the lesson (default: from the fix's message)")
    .addOption(formatOption(['text', 'json']))
    .action(async (id, options) => (await loadActions()).close(id, options));
}
