import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { LOGIN_ADVICE, type Login } from '../../github/login.ts';
import { UserError } from '../../model/errors.ts';
import { hideValues, valuesOf } from '../../workspace/environment.ts';
import { pauseAfter, type Budget } from '../budget.ts';
import type { Metrics } from '../monitor.ts';
import { addressOfTarget } from '../targets.ts';
import type { Job, Order, Supervisor } from './job.ts';

export interface Surroundings {
  login: Login | undefined;
  budgetOf(account: string): Budget;
  metrics: Metrics;
  log: Logger;
  signal: AbortSignal;
  fence?(): Promise<void>;
}

/** The supervising process's side of one job. */
export interface Supervision extends Pick<Order, 'address' | 'bot'> {
  supervisor: Supervisor;
  /** Time spent waiting for the rate budget, which does not count against the job's time limit. */
  excusedMs(): number;
  /** Hides the job's tokens, and the values of the variables that it was given. */
  redact(text: string): string;
}

/** Measures the time during which at least one of many waits is under way. */
function createStopwatch(): { during(wait: Promise<void>): Promise<void>; elapsedMs(): number } {
  let [waits, since, total] = [0, 0, 0];
  return {
    async during(wait) {
      if (waits++ === 0) since = performance.now();
      await wait.finally(() => {
        if (--waits === 0) total += performance.now() - since;
      });
    },
    elapsedMs: () => total + (waits > 0 ? performance.now() - since : 0),
  };
}

export async function superviseJob({ target, policy }: Job, surroundings: Surroundings): Promise<Supervision> {
  const { login, metrics, log, signal, fence } = surroundings;
  if (policy.publish && !login) throw new UserError(`Publishing needs a login on this machine. ${LOGIN_ADVICE}`);
  const address = login && (policy.publish || target.kind === 'github') ? await addressOfTarget(target) : undefined;
  // Logging in here keeps a refusal's own error, which would lose its kind on the way through the job's process.
  const access = address && (await login!.access(address));
  const budget = access && surroundings.budgetOf(access.account);
  const secrets = new Set(valuesOf(policy.allowEnv));
  const waiting = createStopwatch();
  const redact = (text: string): string => hideValues(text, secrets);

  const supervisor: Supervisor = {
    async token() {
      const { token } = await login!.access(address!);
      secrets.add(token);
      // Every request and every push asks for the token last, so a job that has lost its turn can write no more.
      await fence?.();
      return token;
    },
    async take(request) {
      const asked = performance.now();
      await waiting.during(budget!.take(request, signal));
      metrics.budgetWait.inc((performance.now() - asked) / 1000);
    },
    async observe(reply) {
      metrics.replies.inc({ status: reply.status });
      if (reply.status === 401) await login!.access(address!, true);
      // After a refusal the job's client waits by itself, before it asks the budget again.
      if (reply.status >= 400)
        void waiting.during(sleep(pauseAfter(reply, Date.now()) * 1000, undefined, { ref: false }));
      await budget!.observe(reply);
    },
    progress: (step) => log.debug({ step: redact(step) }, 'job progress'),
    warn: (message) => log.warn(redact(message)),
  };
  return { address, bot: access?.bot, supervisor, excusedMs: waiting.elapsedMs, redact };
}
