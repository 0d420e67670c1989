import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import type { Logger } from 'pino';
import { messageOf, UserError } from '../../model/errors.ts';

const CONNECT_SECONDS = 5;

function parseUrl(typed: string): URL {
  const url = URL.canParse(typed) ? new URL(typed) : undefined;
  if (url?.hostname && /^rediss?:$/.test(url.protocol)) return url;
  // What was typed is not repeated, as it may hold a password.
  throw new UserError('The Redis address must be a URL such as redis://127.0.0.1:6379, or rediss:// for TLS.');
}

/** Logs each outage once, however many attempts it takes to end. */
function logOutages(redis: Redis, log: Logger): void {
  const reportLoss = (): void => void redis.once('reconnecting', () => log.error('lost the connection to Redis'));
  reportLoss();
  redis.on('ready', () => {
    log.info('connected to Redis again');
    reportLoss();
  });
}

/**
 * Connects, or fails within seconds. With `log`, the connection is for a long-running process: it is made again
 * whenever it drops, and commands wait for that.
 */
export async function connectRedis(typed: string, log?: Logger): Promise<Redis> {
  const url = parseUrl(typed.trim());
  // Setting the title overwrites the command line, which any process on the machine can read.
  if (url.password) process.title = `entropy ${process.argv[2]}`;
  const redis = new Redis(url.href, {
    lazyConnect: true,
    password: process.env['ENTROPY_REDIS_PASSWORD'] || undefined,
    maxRetriesPerRequest: log ? null : 1,
    retryStrategy: (attempts) => Math.min(attempts * 200, 3000),
  });
  let fault: string | undefined;
  redis.on('error', (error: NodeJS.ErrnoException) => (fault = error.message || error.code));
  const silence = sleep(CONNECT_SECONDS * 1000, undefined, { ref: false }).then(() => {
    throw new Error(`no answer in ${CONNECT_SECONDS} seconds`);
  });
  try {
    await Promise.race([redis.connect(), silence]);
    // A database that does not exist is only reported, and the client goes on in another.
    if (fault) throw new Error(fault);
  } catch (error) {
    redis.disconnect();
    const cause = fault ?? messageOf(error);
    const remedy = /AUTH|WRONGPASS/.test(cause)
      ? 'Check ENTROPY_REDIS_PASSWORD'
      : 'Check the URL and that redis-server is running';
    throw new UserError(`Cannot use Redis at ${url.host} (${cause}). ${remedy}.`);
  }
  if (log) logOutages(redis, log);
  return redis;
}
