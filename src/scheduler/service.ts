import { mkdir } from 'node:fs/promises';
import { destination, pino, stdTimeFunctions } from 'pino';
import { loginFromEnv } from '../github/login.ts';
import { messageOf, UserError } from '../model/errors.ts';
import type { Place } from './desk.ts';
import { clonesIn } from './job/disk.ts';
import type { Machine } from './job/runner.ts';
import { createMetrics, serveMonitor } from './monitor.ts';
import type { Fleet } from './redis/queue.ts';
import { watchSignals, type Shutdown } from './shutdown.ts';

export interface ServiceOptions extends Place {
  maxDiskGb: number;
  jobUid?: number;
  graceSeconds: number;
  port?: number;
  host: string;
  logLevel: string;
}

/** Sets up what a daemon, a registrar and a worker all have: a log, a login and a data folder. */
export async function openMachine({ dataDir, maxDiskGb, jobUid, logLevel }: ServiceOptions): Promise<Machine> {
  if (jobUid !== undefined && process.getuid?.() !== 0)
    throw new UserError('Only root can use --job-uid. Leave it out, or start as root.');
  const login = loginFromEnv();
  await mkdir(dataDir, { recursive: true }).catch((error: unknown) => {
    throw new UserError(`Cannot make the data folder (${messageOf(error)}). Choose another with --data-dir.`);
  });
  const formatters = { level: (level: string) => ({ level }) };
  const log = pino(
    { level: logLevel, timestamp: stdTimeFunctions.isoTime, formatters },
    destination({ dest: 2, sync: true }),
  );
  return { log, login, jobUid, metrics: createMetrics(), clones: clonesIn(dataDir, maxDiskGb * 1024 ** 2) };
}

/** Starts to answer signals and, if asked, health checks. */
export async function startService(
  options: ServiceOptions,
  { log, metrics }: Machine,
  fleet?: Fleet,
): Promise<Shutdown> {
  const shutdown = watchSignals(options.graceSeconds, log);
  const vitals = {
    trouble(): string | undefined {
      if (shutdown.stop.aborted) return 'stopping';
      return fleet && fleet.redis.status !== 'ready' ? 'no connection to Redis' : undefined;
    },
    queueCounts: async () => (await fleet?.queue.getJobCounts('waiting', 'active', 'delayed', 'failed')) ?? {},
  };
  if (options.port !== undefined) await serveMonitor({ host: options.host, port: options.port }, metrics, vitals, log);
  return shutdown;
}
