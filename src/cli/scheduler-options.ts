import { homedir } from 'node:os';
import path from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { numberBetween, wholeNumberBetween } from './options.ts';

function parsePrefix(typed: string): string {
  if (/^[\w.{}-]+$/.test(typed)) return typed;
  throw new InvalidArgumentError('Use letters, digits, dots and dashes.');
}

/** Where the jobs and their records are: in Redis for a fleet, in the data folder for a daemon. */
export function addPlaceOptions(command: Command, redisHelp: string): Command {
  const dataDir = path.join(process.env['XDG_DATA_HOME'] || path.join(homedir(), '.local', 'share'), 'entropy');
  return command
    .addOption(new Option('--redis <url>', redisHelp).env('ENTROPY_REDIS_URL'))
    .option('--prefix <name>', 'start of every Redis key, so that fleets can share a server', parsePrefix, 'entropy')
    .addOption(
      new Option('--data-dir <dir>', 'where clones and run records are kept')
        .env('ENTROPY_DATA_DIR')
        .argParser((typed) => path.resolve(typed))
        .default(dataDir, '~/.local/share/entropy'),
    );
}

/** The options of a process that runs until it is stopped. */
export function addServiceOptions(command: Command): Command {
  return command
    .option('--max-disk-gb <number>', 'evict the clones used longest ago beyond this size', numberBetween(0), 20)
    .option('--job-uid <id>', 'as root: run jobs as this user and group', wholeNumberBetween(1, 2 ** 31 - 1))
    .option('--grace-seconds <number>', 'after SIGTERM, time for running jobs to finish', numberBetween(0, 86_400), 20)
    .option('--port <number>', 'serve /healthz and /metrics here; 0 picks a free port', wholeNumberBetween(0, 65_535))
    .option('--host <address>', 'address for --port', '127.0.0.1')
    .addOption(
      new Option('--log-level <level>', 'least level to log')
        .choices(['debug', 'info', 'warn', 'error'])
        .default('info'),
    );
}
