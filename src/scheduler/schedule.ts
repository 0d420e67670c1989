import type { Policy } from '../config/fleet.ts';
import { LOGIN_ADVICE } from '../github/login.ts';
import { messageOf, UserError } from '../model/errors.ts';
import { runDaemon } from './daemon.ts';
import type { Machine } from './job/runner.ts';
import { makePlan, type Entry, type PlanRequest } from './plan.ts';
import { recordsIn } from './records.ts';
import { openMachine, startService, type ServiceOptions } from './service.ts';
import { RECHECK_MS } from './shutdown.ts';
import { addressOfTarget } from './targets.ts';
import { nextRunsText } from './texts.ts';

type PolicyFlags = Pick<
  Policy,
  'cron' | 'triageCron' | 'timezone' | 'spreadMinutes' | 'allowEnv' | 'allowRemediation' | 'timeoutMinutes' | 'memoryMb'
>;

export interface ScheduleOptions extends ServiceOptions, Partial<PolicyFlags> {
  fleet?: string;
  discover?: boolean;
  publish?: boolean;
  now?: boolean;
  once?: boolean;
  allowInstallScripts?: boolean;
}

const DISCOVER_MS = 60 * 60_000;

function toRequest(repos: readonly string[], options: ScheduleOptions): PlanRequest {
  const { cron, triageCron, timezone, spreadMinutes, allowEnv, allowRemediation, timeoutMinutes, memoryMb } = options;
  const install = options.allowInstallScripts ? 'scripts' : undefined;
  const flags = {
    cron,
    triageCron,
    timezone,
    spreadMinutes,
    allowEnv,
    allowRemediation,
    timeoutMinutes,
    memoryMb,
    install,
  };
  const isBareDaemon = repos.length === 0 && !options.fleet && !options.discover && !options.redis;
  return {
    repos: isBareDaemon ? ['.'] : repos,
    file: options.fleet,
    policy: Object.fromEntries(Object.entries(flags).filter(([, value]) => value !== undefined)),
    publish: options.publish ?? false,
    discover: options.discover ?? false,
    spread: Boolean(options.redis),
  };
}

/** Gives the last answer again until it is `ms` old. */
function keptFor<Value>(ms: number, read: () => Promise<Value>): () => Promise<Value> {
  let kept: { value: Value; at: number } | undefined;
  return async () => {
    if (!kept || performance.now() - kept.at >= ms) kept = { at: performance.now(), value: await read() };
    return kept.value;
  };
}

/**
 * Follows the fleet file and the App's repositories. Only the first reading may fail: after that, a typing slip or an
 * outage at GitHub must not unschedule anything.
 */
function followPlan(request: PlanRequest, { login, log }: Machine): () => Promise<Entry[]> {
  const discover = keptFor(DISCOVER_MS, async () => {
    if (!login?.discover)
      throw new UserError('Discovery needs a GitHub App. Set GITHUB_APP_ID and GITHUB_APP_PRIVATE_KEY_FILE.');
    return login.discover();
  });
  let entries: Entry[] | undefined;
  return keptFor(RECHECK_MS / 2, async () => {
    entries = await makePlan(request, discover).catch((error: unknown) => {
      if (!entries) throw error;
      log.error({ error: messageOf(error) }, 'keeping the last good list of repositories');
      return entries;
    });
    return entries;
  });
}

/** `entropy schedule`. Returns, when told to stop, how many of its own attempts at jobs failed. */
export async function schedule(
  repos: readonly string[],
  options: ScheduleOptions,
  print: (text: string) => void,
): Promise<number> {
  const { dataDir, now = false, once = false } = options;
  const machine = await openMachine(options);
  const plan = followPlan(toRequest(repos, options), machine);
  const entries = await plan();
  const published = entries.filter(({ job }) => job.policy.publish);
  // A registrar runs no job, and its workers have their own login.
  if (published.length > 0 && !options.redis && !machine.login)
    throw new UserError(`--publish needs a login. ${LOGIN_ADVICE}`);
  for (const { job } of published) await addressOfTarget(job.target);

  if (!options.redis) {
    const shutdown = await startService(options, machine);
    print(nextRunsText(entries, Date.now()));
    return runDaemon({ machine, records: recordsIn(dataDir), plan, shutdown, now, once });
  }
  const [{ openFleet }, { runRegistrar }] = await Promise.all([
    import('./redis/queue.ts'),
    import('./redis/registrar.ts'),
  ]);
  const fleet = await openFleet(options.redis, options.prefix, once ? undefined : machine.log);
  try {
    const shutdown = await startService(options, machine, fleet);
    const onRegistered = (): void => print(nextRunsText(entries, Date.now()));
    await runRegistrar({ fleet, dataDir, plan, log: machine.log, shutdown, now, once, onRegistered });
    return 0;
  } finally {
    await fleet.close();
  }
}
