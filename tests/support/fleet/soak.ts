// A night on which everything goes wrong. The test suite runs it small, and bench/fleet.mjs at full size.
import { spawnSync } from 'node:child_process';
import { rateLimited, type Fault, type LoggedRequest } from '../github/server.ts';
import type { HostedRepository } from '../github/world.ts';
import { startFleet, type TestFleet } from './fleet.ts';
import { until, type Service } from './service.ts';

const SUCCESS = ['done', 'unchanged'];

/** Refuses some reads and, after doing their work, answers some creations with 502: the case that breeds doubles. */
function makeFaults() {
  const injected = { 403: 0, 502: 0 };
  const seen = { requests: 0, creations: 0 };
  const faultFor = ({ operation = '' }: LoggedRequest): Fault => {
    if (/^(pulls|issues)\/create$/.test(operation) && ++seen.creations % 5 === 2) return (injected[502]++, '502-after');
    if (operation.startsWith('git/') || operation.startsWith('apps/')) return undefined;
    if (++seen.requests % 97 === 11) return (injected[403]++, rateLimited(1));
    return seen.requests % 61 === 23 ? (injected[502]++, '502') : undefined;
  };
  return { injected, faultFor };
}

function doubledIn({ fullName, issues }: HostedRepository) {
  const names = issues.map(({ pull, title }) => pull?.branch ?? title);
  return names.filter((name, index) => names.indexOf(name) !== index).map((name) => `${fullName}: ${name}`);
}

function leaksIn(fleet: TestFleet, texts: Record<string, string>) {
  const secrets = fleet.secrets().flatMap((secret) => [secret, btoa(`x-access-token:${secret}`)]);
  const onDisk = spawnSync('grep', ['-rlFf', '-', fleet.dir], { input: secrets.join('\n'), encoding: 'utf8' }).stdout;
  const places = Object.keys(texts).filter((place) => secrets.some((secret) => texts[place].includes(secret)));
  return [...places, ...onDisk.split('\n').filter(Boolean)];
}

const isWorkingOn = (worker: Service, repository: string) =>
  worker.logged('job started', { repository }).length >
  worker.logged('job ended', { repository }).length + worker.logged('job abandoned', { repository }).length;

export async function soak(size: number, { leaseSeconds = 5, progress = (_line: string) => {} } = {}) {
  const fleet = await startFleet();
  try {
    const hosted = fleet.hostMany(size);
    const flags = ['--lease-seconds', String(leaseSeconds)];
    const workers = new Map(['one', 'two'].map((name) => [name, fleet.worker(name, flags)]));
    const { injected, faultFor } = makeFaults();
    const events: string[] = [];
    const note = (event: string) => progress(events[events.push(event) - 1]);
    const creators = new Set<string>();
    let sinceRestart = Infinity;

    // Both strike while a request to open a pull request is under way, and GitHub still carries it out.
    async function killWorkerOf(repository: string) {
      const [name, worker] = await until(() => [...workers].find(([, one]) => isWorkingOn(one, repository)));
      await worker.stop('SIGKILL');
      workers.set(name, fleet.worker(name, flags));
      note('worker killed');
    }
    async function emptyRedis() {
      await fleet.redis.stop();
      sinceRestart = Date.now();
      await fleet.redis.start();
      note('Redis restarted empty');
    }
    fleet.hub.fault = async (request) => {
      const repository = /\/repos\/([^/]+\/[^/]+)/.exec(request.path)?.[1];
      if (request.operation === 'pulls/create' && !creators.has(repository!)) {
        const { size: nth } = creators.add(repository!);
        if (nth === Math.ceil(size / 10)) await killWorkerOf(repository!);
        if (nth === Math.ceil(size / 4) + 1) await emptyRedis();
      }
      return faultFor(request);
    };

    fleet.registrar({ discover: true }, '--publish', '--now');
    const ended = () => fleet.services.flatMap((service) => service.logged('job ended'));
    const finished = () =>
      new Set(
        ended()
          .filter(({ outcome, time }) => outcome !== 'retrying' && Date.parse(time) > sinceRestart)
          .map(({ repository }) => repository),
      );
    for (let shown = 0; finished().size < size && !ended().some(({ outcome }) => outcome === 'failed');) {
      shown = await until(() => ended().length > shown && ended().length);
      progress(`${shown} jobs ended; ${finished().size} of ${size} repositories since Redis was emptied`);
    }

    const status = await fleet.status();
    const logs = fleet.services.map(({ seen }) => seen.stdout + seen.stderr).join('');
    return {
      done: status.filter(({ nightly, score }) => SUCCESS.includes(nightly.outcome) && score).length,
      errors: ended().flatMap(({ repository, outcome, error }) =>
        outcome === 'failed' ? `${repository}: ${error}` : [],
      ),
      withOnePullRequest: hosted.filter(({ issues }) => issues.filter(({ pull }) => pull).length === 1).length,
      withOneIssue: hosted.filter(({ issues }) => issues.filter(({ pull }) => !pull).length === 1).length,
      doubled: hosted.flatMap(doubledIn),
      leaks: leaksIn(fleet, { Redis: await fleet.redis.dump(), logs }),
      // In a small fleet the two strike at nearly the same moment, in either order.
      events: events.toSorted(),
      injected,
      attempts: fleet.services.flatMap((service) => service.logged('job started')).length,
    };
  } finally {
    await fleet.close();
  }
}

/** What `soak` returns when the fleet came through. */
export const survived = (size: number) => ({
  done: size,
  errors: [],
  withOnePullRequest: size,
  withOneIssue: size,
  doubled: [],
  leaks: [],
  events: ['Redis restarted empty', 'worker killed'],
});
