import type { Command } from 'commander';
import { UserError } from '../../model/errors.ts';
import { count } from '../../model/words.ts';
import type { Place } from '../../scheduler/desk.ts';
import { failuresOf, statusOf } from '../../scheduler/status.ts';
import { addExamples, formatOption } from '../options.ts';
import { print, printJson } from '../output.ts';
import { addPlaceOptions } from '../scheduler-options.ts';

type Options = Place & { format: string; all?: boolean };

async function status(repos: string[], options: Options): Promise<void> {
  const { readRecords } = await import('../../scheduler/desk.ts');
  const repositories = statusOf(await readRecords(options, repos));
  if (options.format === 'json') printJson({ version: 1, repositories });
  else print((await import('../../scheduler/texts.ts')).statusText(repositories));
}

async function failed(repos: string[], options: Options): Promise<void> {
  const { readRecords } = await import('../../scheduler/desk.ts');
  const jobs = failuresOf(await readRecords(options, repos));
  if (options.format === 'json') printJson({ version: 1, failed: jobs });
  else print((await import('../../scheduler/texts.ts')).failuresText(jobs));
}

async function retry(repos: string[], options: Options): Promise<void> {
  if (repos.length === 0 && !options.all) throw new UserError('Name the repositories to retry, or give --all.');
  const { retryFailed } = await import('../../scheduler/desk.ts');
  const retried = await retryFailed(options, repos);
  const when = options.redis ? 'a worker' : 'the daemon, which looks once a minute';
  print(retried === 0 ? 'No failed job to retry.' : `Queued ${count(retried, 'job')} for ${when}.`);
}

export function define(command: Command): void {
  const subcommand = (name: string, description: string): Command =>
    addPlaceOptions(
      command.command(name).description(description).argument('[repo...]', 'only these repositories'),
      "the fleet's Redis; without it, this machine's daemon",
    );
  const redis = '--redis redis://127.0.0.1:6379';
  addExamples(
    subcommand('status', "Each repository's last run, score and breached gaps")
      .addOption(formatOption(['text', 'json']))
      .action(status),
    'entropy fleet status',
    `entropy fleet status ${redis} --format json`,
  );
  addExamples(
    subcommand('failed', 'The jobs whose last run failed, and why')
      .addOption(formatOption(['text', 'json']))
      .action(failed),
    `entropy fleet failed ${redis}`,
  );
  addExamples(
    subcommand('retry', 'Queue failed jobs again').option('--all', 'every failed job').action(retry),
    `entropy fleet retry acme/shop ${redis}`,
  );
  addExamples(command, `entropy fleet status ${redis}`);
}
