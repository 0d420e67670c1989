import { z } from 'zod';
import { texts } from './values.ts';

const command = z.string().trim().min(1).optional();

export const remediateSchema = z
  .strictObject({
    /** The coding agent's command line. It runs in a worktree with the task on stdin. Without one, repair is off. */
    agent: command,
    /** Plans first, and stops for a person when it has open questions. */
    planner: command,
    /** Writes a gap's failing case. Default: `agent`. */
    tester: command,
    /** Judges the finished diff. */
    reviewer: command,
    /** Prints the agent's version for the report. Default: `--version` of `claude` or `codex`. */
    versionCommand: command,
    /** Environment variables that the agents see and the repository's checks do not, such as a model's API key. */
    env: texts.default([]),
    /** Globs that an agent may change, beyond those that the task allows. */
    allow: texts.default([]),
    /** Globs that no agent may change, beyond the gate, the settings and the hooks. */
    protect: texts.default([]),
    /** Runs of one role: the first, and one for each failure sent back. */
    attempts: z.int().min(1).max(4).default(3),
    /** The limit for each run of an agent. */
    timeoutSeconds: z.number().positive().max(86_400).default(1200),
    maxFiles: z.int().positive().default(10),
    /** Added and removed lines together. */
    maxLines: z.int().positive().default(400),
    /** The nightly run's budget. It starts no agent while `tasks` is 0. */
    nightly: z
      .strictObject({ tasks: z.int().min(0).default(0), minutes: z.number().positive().max(1440).default(30) })
      .prefault({}),
  })
  .prefault({});
