// A whole fleet on loopback: GitHub's stand-in with an App, a redis-server, a registrar and workers.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { makeApp } from '../github/app-routes.ts';
import { startGitHub } from '../github/server.ts';
import { app, makeRepo, startEntropy, tempDir, type Files } from '../repo.ts';
import { startRedis } from './redis.ts';
import { startService, type Service } from './service.ts';

/** A repository with one dead file and a test, so that its first night ends in one verified pull request. */
export const SMALL_REPOSITORY: Files = {
  'package.json': app({ main: 'src/index.js', scripts: { test: 'node src/index.js' } }),
  'src/index.js': "import { greet } from './greet.js';\n\nprocess.stdout.write(greet('world'));\n",
  'src/greet.js': 'export function greet(name) {\n  return `Hello, ${name}`;\n}\n',
  'src/unused.js': 'export const unused = 1;\n',
};

/** The next leap day: jobs run only when they are asked for. */
export const RARELY = '0 0 29 2 *';

const REDIS_PASSWORD = 'redis-password-of-the-test';

export async function startFleet() {
  const githubApp = makeApp();
  const [hub, redis] = await Promise.all([startGitHub(githubApp.extensions), startRedis(REDIS_PASSWORD)]);
  const dir = tempDir();
  const env = { GITHUB_API_URL: hub.apiUrl, ENTROPY_REDIS_PASSWORD: REDIS_PASSWORD, ...githubApp.env };
  const services: Service[] = [];
  const start = (args: string[], dataDir: string, moreEnv = {}) => {
    const place = ['--redis', redis.url, '--data-dir', path.join(dir, dataDir)];
    services.push(startService([...args, ...place], { env: { ...env, ...moreEnv } }));
    return services.at(-1)!;
  };
  const command = (...args: string[]) => startEntropy(['fleet', ...args, '--redis', redis.url], { env }).done;
  return {
    hub,
    redis,
    app: githubApp,
    dir,
    services,
    command,
    status: async (): Promise<any[]> => (await command('status', '--format', 'json')).json().repositories,
    hostMany(count: number, files = SMALL_REPOSITORY) {
      const template = makeRepo(files);
      return Array.from({ length: count }, (_, index) => hub.host(template, `acme/app-${index + 1}`));
    },
    /** The stand-in has no rate limits, so by default the budget has next to none. */
    registrar(settings: object, ...flags: string[]) {
      const rateLimits = { pointsPerMinute: 1e6, writesPerSecond: 1e3, creationsPerHour: 1e6 };
      const file = path.join(dir, 'fleet.json');
      writeFileSync(
        file,
        JSON.stringify({ cron: RARELY, triageCron: 'off', backoffSeconds: 0.2, rateLimits, ...settings }),
      );
      return start(['schedule', '--fleet', file, ...flags], 'registrar');
    },
    /** Workers with different names have different disks, as on different machines. */
    worker: (name: string, flags: string[] = [], moreEnv = {}) => start(['worker', ...flags], name, moreEnv),
    /** What must appear in no log, no key and no file. */
    secrets: () => [
      REDIS_PASSWORD,
      githubApp.env.GITHUB_APP_PRIVATE_KEY.split('\n')[1],
      ...githubApp.minted.map(({ token }) => token),
    ],
    async close() {
      await Promise.all(services.map((service) => service.stop('SIGKILL')));
      await redis.stop();
      await hub.close();
    },
  };
}

export type TestFleet = Awaited<ReturnType<typeof startFleet>>;
