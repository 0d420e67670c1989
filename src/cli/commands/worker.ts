import type { Command } from 'commander';
import type { WorkOptions } from '../../scheduler/work.ts';
import { addExamples, numberBetween, wholeNumberBetween } from '../options.ts';
import { addPlaceOptions, addServiceOptions } from '../scheduler-options.ts';

export function define(command: Command): void {
  addPlaceOptions(command, 'the Redis in which "entropy schedule --redis" registers the jobs')
    .option('--concurrency <number>', 'jobs at a time', wholeNumberBetween(1, 256), 1)
    .option('--lease-seconds <number>', "how long a dead worker's job waits for another", numberBetween(1, 3600), 30);
  addServiceOptions(command).action(async (options: WorkOptions) => {
    const { work } = await import('../../scheduler/work.ts');
    await work(options);
    // A connection to a Redis that is down would keep the process alive.
    process.exit(0);
  });
  addExamples(command, 'entropy worker --redis redis://127.0.0.1:6379 --concurrency 2 --port 9464');
}
