import { z } from 'zod';
import { oneOf, texts } from './values.ts';

const YES_OR_NO = z.union([z.boolean(), z.stringbool()], 'Expected true or false');

const numberUpTo = (max: number): z.ZodType<number> =>
  z
    .union([z.number(), z.string().trim().min(1).transform(Number)], 'Expected a number')
    .pipe(z.number().min(0).max(max));

const positive = (max: number): z.ZodType<number> => numberUpTo(max).refine((value) => value > 0, 'Must be above 0');

/** A cron expression, or `off`. */
const schedule = z.union(
  [z.string().trim(), z.literal(false).transform(() => 'off')],
  'Expected a cron expression or "off"',
);

/** What the operator decides for each repository. Nothing in a repository's own settings can widen it. */
const policySchema = z.strictObject({
  cron: schedule,
  triageCron: schedule,
  timezone: z.string().trim(),
  spreadMinutes: numberUpTo(1440),
  /** Can only hold a repository back: publishing takes `--publish`. */
  publish: YES_OR_NO,
  install: oneOf(['no-scripts', 'scripts', 'off']),
  /** The worker's environment variables that the repository's code may see. */
  allowEnv: texts,
  allowRemediation: YES_OR_NO,
  timeoutMinutes: positive(1440),
  memoryMb: positive(1_000_000),
  attempts: positive(20).pipe(z.int()),
  backoffSeconds: positive(3600),
});

export type Policy = z.output<typeof policySchema>;

export const DEFAULT_POLICY: Policy = {
  cron: '17 3 * * *',
  triageCron: '43 * * * *',
  timezone: 'UTC',
  spreadMinutes: 60,
  publish: true,
  install: 'no-scripts',
  allowEnv: [],
  allowRemediation: false,
  timeoutMinutes: 60,
  memoryMb: 4096,
  attempts: 4,
  backoffSeconds: 60,
};

/** The defaults are github.com's secondary limits. An Enterprise Server has its own, or none. */
const rateLimitsSchema = z.strictObject({
  pointsPerMinute: positive(1e9).default(900),
  writesPerSecond: positive(1e9).default(1),
  creationsPerHour: positive(1e9).default(500),
});

export type RateLimits = z.output<typeof rateLimitsSchema>;

const repositorySchema = z.preprocess(
  (item) => (typeof item === 'string' ? { repo: item } : item),
  policySchema.partial().extend({ repo: z.string('Expected owner/name, a git URL or a path').trim().min(1) }),
);

export const fleetFileSchema = policySchema.partial().extend({
  repositories: z.array(repositorySchema).nullish(),
  /** Adds every repository on which the GitHub App is installed. */
  discover: YES_OR_NO.default(false),
  /** Globs of `owner/name` that discovery leaves out. */
  exclude: texts.default([]),
  rateLimits: rateLimitsSchema.prefault({}),
});

export type FleetFile = z.output<typeof fleetFileSchema>;
