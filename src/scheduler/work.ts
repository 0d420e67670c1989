import { UserError } from '../model/errors.ts';
import { openFleet } from './redis/queue.ts';
import { runWorker } from './redis/worker.ts';
import { openMachine, startService, type ServiceOptions } from './service.ts';

export interface WorkOptions extends ServiceOptions {
  concurrency: number;
  leaseSeconds: number;
}

/** `entropy worker`. Returns when told to stop. */
export async function work(options: WorkOptions): Promise<void> {
  if (!options.redis) throw new UserError('A worker needs a queue. Give --redis URL, or set ENTROPY_REDIS_URL.');
  const machine = await openMachine(options);
  const fleet = await openFleet(options.redis, options.prefix, machine.log);
  try {
    await runWorker({ ...options, fleet, machine, shutdown: await startService(options, machine, fleet) });
  } finally {
    await fleet.close();
  }
}
