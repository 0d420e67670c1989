import type { Command } from 'commander';
import type { ScheduleOptions } from '../../scheduler/schedule.ts';
import { addExamples, addNames, numberBetween } from '../options.ts';
import { print } from '../output.ts';
import { addPlaceOptions, addServiceOptions } from '../scheduler-options.ts';

export function define(command: Command): void {
  command
    .argument('[repo...]', 'a local path, a git URL or owner/name (a daemon defaults to the current repository)')
    .option('--fleet <file>', 'YAML or JSON file of repositories, each with its own schedule and limits')
    .option('--discover', 'add every repository on which the GitHub App is installed')
    .option('--publish', 'push branches, and open pull requests and issues')
    .option('--cron <expression>', 'time of the nightly run, in five or six fields, or "off" (default: "17 3 * * *")')
    .option('--triage-cron <expression>', 'time of gap triage, or "off" (default: "43 * * * *")')
    .option('--timezone <zone>', 'time zone of the expressions (default: UTC)')
    .option(
      '--spread-minutes <number>',
      "window over which a fleet's start times are spread (default: 60)",
      numberBetween(0, 1440),
    )
    .option('--now', 'also run every nightly job at once')
    .option('--once', 'exit after running what is due or, with --redis, after registering')
    .option('--allow-install-scripts', "run dependencies' install scripts")
    .option('--allow-env <names>', "variables that a repository's settings may ask for", addNames)
    .option('--allow-remediation', "let a repository's settings start a coding agent")
    .option('--timeout-minutes <number>', 'time limit of a job (default: 60)', numberBetween(0.01, 1440))
    .option('--memory-mb <number>', 'memory limit of a job with all its processes (default: 4096)', numberBetween(1));
  addPlaceOptions(command, 'register the jobs here for workers, and run none');
  addServiceOptions(command).action(async (repos: string[], options: ScheduleOptions) => {
    const { schedule } = await import('../../scheduler/schedule.ts');
    const failed = await schedule(repos, options, print);
    // A connection to a Redis that is down would keep the process alive.
    process.exit(options.once && failed > 0 ? 2 : 0);
  });
  addExamples(
    command,
    'entropy schedule',
    'entropy schedule --cron "30 2 * * *" --timezone Europe/Berlin --publish acme/shop acme/billing',
    'entropy schedule --redis redis://127.0.0.1:6379 --fleet fleet.yml --publish',
  );
}
