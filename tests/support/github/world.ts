// What the stand-in knows, and what a route is given.
import { execFileSync } from 'node:child_process';
import type { IncomingHttpHeaders } from 'node:http';
import { TEST_ENV } from '../repo.ts';

/** A login that ends in `[bot]` is an installation. */
export interface Account {
  login: string;
  token: string;
  /** Without it, git refuses pushes, and labels and assignees are dropped in silence. */
  canPush: boolean;
}

export interface StoredPull {
  branch: string;
  baseBranch: string;
  head: string;
  draft: boolean;
  /** The owner of the fork that holds the branch. Its commit is taken from the branch of that name here. */
  fork?: string;
  reviewers: string[];
  mergedAt?: string;
  mergeCommit?: string;
  /** The base branch's commit when it was closed. */
  lastBase?: string;
  /** Overrides `mergeable_state`, as pending or failing checks would. */
  mergeState?: string;
}

/** An issue or, with `pull`, a pull request: they share their numbers. */
export interface StoredIssue {
  number: number;
  author: string;
  title: string;
  body: string;
  state: 'open' | 'closed';
  stateReason: string | null;
  labels: string[];
  assignees: string[];
  createdAt: string;
  updatedAt: string;
  closedAt: string | null;
  comments: { id: number; author: string; body: string; createdAt: string; updatedAt: string }[];
  events: { id: number; event: string; actor: string; at: string; [detail: string]: any }[];
  pull?: StoredPull;
}

export interface HostedRepository {
  owner: string;
  name: string;
  fullName: string;
  /** The bare repository on disk. */
  dir: string;
  /** The web page. Add `.git` to clone it. */
  url: string;
  issues: StoredIssue[];
  /** Fields of the repository's own reply, such as `archived` and `has_issues`. */
  settings: Record<string, unknown>;
  git(...args: string[]): string;
}

export interface World {
  url: string;
  accounts: Account[];
  repositories: Map<string, HostedRepository>;
  /** The clock, as GitHub writes times. */
  now(): string;
  nextId(): number;
}

export interface Call {
  world: World;
  /** Undefined only in a route listed in `ownLogin`. */
  account: Account;
  /** For routes below `/repos/{owner}/{repo}`. */
  repository: HostedRepository;
  /** From the path and the query. */
  params: Record<string, any>;
  body: any;
  headers: IncomingHttpHeaders;
}

/**
 * Returns the reply's body, with only the fields that matter: the other required ones are filled in. An array is
 * paged. The status is the first success that the description lists. Throw a `Refusal` for any other.
 */
export type Route = (call: Call) => unknown;

/** By the description's `operationId`, such as `issues/create`, or `graphql`. */
export type Routes = Record<string, Route>;

export class Refusal extends Error {
  status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export function orNotFound<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new Refusal(404, 'Not Found');
  return value;
}

export const userReply = (login: string) => ({ login, type: login.endsWith('[bot]') ? 'Bot' : 'User' });

const IDENTITY = ['-c', 'user.name=GitHub', '-c', 'user.email=noreply@github.com'];

export const gitIn = (cwd: string, ...args: string[]) =>
  execFileSync('git', [...IDENTITY, ...args], { cwd, encoding: 'utf8', env: TEST_ENV, stdio: 'pipe' }).trim();
