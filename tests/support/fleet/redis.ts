import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { Redis } from 'ioredis';
import { tempDir } from '../repo.ts';

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** A redis-server of the test's own, which keeps nothing on disk. */
export async function startRedis(password?: string) {
  const port = await freePort();
  let server: ChildProcess;
  const redis = {
    url: `redis://127.0.0.1:${port}`,
    async start() {
      const config = [`port ${port}`, 'bind 127.0.0.1', 'save ""', password ? `requirepass ${password}` : ''];
      server = spawn('redis-server', ['-'], { cwd: tempDir() });
      server.stdin!.end(config.join('\n'));
      await new Promise<void>((resolve, reject) => {
        server.stdout!.on('data', (text) => /Ready to accept/.test(text) && resolve());
        server.on('error', reject).on('exit', () => reject(new Error('redis-server did not start')));
      });
    },
    async stop() {
      if (server.kill('SIGKILL')) await once(server, 'exit');
    },
    /** Runs commands on a connection that is closed afterwards. */
    async use<Result>(work: (client: Redis) => Promise<Result>) {
      const client = new Redis(redis.url, { password });
      return work(client).finally(() => client.disconnect());
    },
    /** Every key and value, as text. */
    dump: () =>
      redis.use(async (client) => {
        const read: Record<string, (key: string) => Promise<unknown>> = {
          string: (key) => client.get(key),
          hash: (key) => client.hgetall(key),
          list: (key) => client.lrange(key, 0, -1),
          set: (key) => client.smembers(key),
          zset: (key) => client.zrange(key, '0', '-1'),
          stream: (key) => client.xrange(key, '-', '+'),
        };
        const entries = (await client.keys('*')).map(async (key) => [key, await read[await client.type(key)]?.(key)]);
        return JSON.stringify(await Promise.all(entries));
      }),
  };
  await redis.start();
  return redis;
}
