import { randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';

/** The sole right to work on a repository, for as long as it is renewed. */
export interface Lease {
  /** Aborts once another worker may have taken over. */
  lost: AbortSignal;
  /** Renews the lease, and throws if it is lost. */
  confirm(): Promise<void>;
  release(): Promise<void>;
}

const RENEW = `return redis.call('get', KEYS[1]) == ARGV[1] and redis.call('pexpire', KEYS[1], ARGV[2]) or 0`;
const RELEASE = `return redis.call('get', KEYS[1]) == ARGV[1] and redis.call('del', KEYS[1]) or 0`;

/** Returns nothing when another worker holds it. */
export async function takeLease(redis: Redis, key: string, ms: number): Promise<Lease | undefined> {
  const holder = randomUUID();
  if (!(await redis.set(key, holder, 'PX', ms, 'NX'))) return undefined;
  const lost = new AbortController();
  const lose = (): void => lost.abort(new Error("lost the repository's lease"));
  // While Redis is out of reach no renewal is answered, and the lease runs out there all the same.
  const expiry = setTimeout(lose, ms);
  const renew = async (): Promise<void> => {
    const held = await redis.eval(RENEW, 1, key, holder, ms).catch(() => 0);
    if (held) expiry.refresh();
    else lose();
  };
  const renewal = setInterval(renew, ms / 4);
  return {
    lost: lost.signal,
    async confirm() {
      await renew();
      lost.signal.throwIfAborted();
    },
    async release() {
      clearInterval(renewal);
      clearTimeout(expiry);
      await redis.eval(RELEASE, 1, key, holder);
    },
  };
}
