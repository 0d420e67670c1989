import type { Policy, RateLimits } from '../../config/fleet.ts';
import type { Address } from '../../github/address.ts';
import type { RateBudget } from '../../github/rate-budget.ts';
import { messageOf, UserError } from '../../model/errors.ts';
import type { JobResult } from '../records.ts';
import type { Target } from '../targets.ts';

export type JobKind = 'nightly' | 'triage';

/** All that a daemon or worker needs to know of a job. It is stored in Redis, so it never holds a credential. */
export interface Job {
  version: 1;
  id: string;
  kind: JobKind;
  target: Target;
  policy: Policy;
  rateLimits: RateLimits;
}

/** Where a repository's clone and its package caches live. */
export interface ClonePlace {
  gitDir: string;
  /** Holds only what can be made again: the checkout, its dependencies and caches. */
  workDir: string;
}

export interface Success {
  outcome: 'done' | 'unchanged' | 'incomplete';
  result: JobResult;
}

export interface Failure {
  outcome: 'failed';
  error: string;
  /** Whether trying again may help. */
  passing: boolean;
}

/** A fault in the settings or the set-up would only come back. Any other may pass. */
export function failureOf(error: unknown): Failure {
  return { outcome: 'failed', error: messageOf(error), passing: !(error instanceof UserError) };
}

/** What the job's process may ask of the one that started it, which alone holds the login and the Redis connection. */
export interface Supervisor extends RateBudget {
  token(): Promise<string>;
  progress(step: string): void;
  warn(message: string): void;
}

export interface Order {
  job: Job;
  place: ClonePlace;
  /** Set when the job may ask for a token. */
  address: Address | undefined;
  /** The login that the token stands for, if that is known. */
  bot: string | undefined;
}

export interface Performer {
  perform(order: Order): Promise<Success | Failure>;
}

/** Doubles with each failed attempt. */
export function backoffMs(policy: Policy, attempt: number): number {
  return policy.backoffSeconds * 1000 * 2 ** (attempt - 1);
}
