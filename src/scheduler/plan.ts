import path from 'node:path';
import { DEFAULT_POLICY, fleetFileSchema, type FleetFile, type Policy } from '../config/fleet.ts';
import { memoize } from '../model/collections.ts';
import { UserError } from '../model/errors.ts';
import { globMatcher } from '../workspace/globs.ts';
import { readFleetFile } from './fleet-file.ts';
import type { Job, JobKind } from './job/job.ts';
import { keyOf, parseTarget, type Target } from './targets.ts';
import { parseTimetable, spreadOver, type Timetable } from './timetable.ts';

export interface Entry {
  job: Job;
  timetable: Timetable;
}

export interface PlanRequest {
  repos: readonly string[];
  file?: string;
  /** From the command line. These replace the file's defaults, and not what it says of one repository. */
  policy: Partial<Policy>;
  publish: boolean;
  discover: boolean;
  /** A daemon takes its jobs in turn, so only a fleet spreads them out. */
  spread: boolean;
}

type Listed = Map<string, { target: Target; policy: Policy }>;

/** Names the place in a fault that a person has to find. */
async function at<Result>(place: string | undefined, read: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await read();
  } catch (error) {
    throw place && error instanceof UserError ? new UserError(`${place}: ${error.message}`) : error;
  }
}

function schedulesOf({ cron, triageCron }: Policy): [JobKind, string][] {
  const schedules: [JobKind, string][] = [
    ['nightly', cron],
    ['triage', triageCron],
  ];
  return schedules.filter(([, expression]) => expression.toLowerCase() !== 'off');
}

/** Thousands of repositories share a few schedules, and each is parsed once. */
const spreaderFor = memoize((key: string) => {
  const [cron, timezone, minutes] = JSON.parse(key) as [string, string, number];
  return spreadOver(parseTimetable(cron, timezone), minutes);
});

function timetablesOf(policy: Policy, name = ''): [JobKind, Timetable][] {
  return schedulesOf(policy).map(([kind, cron]) => [
    kind,
    spreaderFor(JSON.stringify([cron, policy.timezone, policy.spreadMinutes]))(`${kind} ${name}`),
  ]);
}

async function listedIn(file: string, repositories: FleetFile['repositories'], defaults: Policy): Promise<Listed> {
  const listed: Listed = new Map();
  for (const [index, { repo, ...own }] of (repositories ?? []).entries()) {
    await at(`${file}: repositories[${index}]`, async () => {
      const target = await parseTarget(repo, path.dirname(file));
      if (listed.has(keyOf(target))) throw new UserError(`${target.name} is listed twice. Keep one.`);
      const policy = { ...defaults, ...own };
      timetablesOf(policy);
      listed.set(keyOf(target), { target, policy });
    });
  }
  return listed;
}

/** Every job to schedule. `discover` lists the repositories of a GitHub App, as `owner/name`. */
export async function makePlan(request: PlanRequest, discover: () => Promise<string[]>): Promise<Entry[]> {
  const { file, repos } = request;
  const fleet = file ? await readFleetFile(file) : fleetFileSchema.parse({});
  const { repositories, discover: fileDiscovers, exclude, rateLimits, ...filePolicy } = fleet;
  const defaults = { ...DEFAULT_POLICY, ...filePolicy, ...request.policy };
  timetablesOf({ ...DEFAULT_POLICY, ...request.policy });
  await at(file, () => timetablesOf(defaults));

  const listed: Listed = file ? await listedIn(file, repositories, defaults) : new Map();
  const add = (target: Target): void => {
    if (!listed.has(keyOf(target))) listed.set(keyOf(target), { target, policy: defaults });
  };
  for (const repo of repos) add(await parseTarget(repo, '.'));
  if (request.discover || fileDiscovers) {
    const excluded = globMatcher(exclude.map((glob) => glob.toLowerCase()));
    for (const name of await discover()) if (!excluded(name.toLowerCase())) add({ kind: 'github', name });
  } else if (listed.size === 0) {
    throw new UserError(
      file
        ? `${file} names no repository. List some under "repositories", or set "discover: true".`
        : 'Name the repositories to schedule, or give --fleet FILE or --discover.',
    );
  }

  return [...listed].flatMap(([key, { target, policy: own }]) => {
    const policy = {
      ...own,
      publish: own.publish && request.publish,
      spreadMinutes: request.spread ? own.spreadMinutes : 0,
    };
    return timetablesOf(policy, key).map(([kind, timetable]) => {
      // BullMQ takes colons in an id for its own separators.
      const id = `${kind}/${key.replace(/[%:]/g, encodeURIComponent)}`;
      return { job: { version: 1, id, kind, target, policy, rateLimits }, timetable };
    });
  });
}
