import type { Settings } from '../../config/schema.ts';
import { UserError } from '../../model/errors.ts';
import type { AttemptReport } from '../../model/remediation.ts';
import type { Task } from './task.ts';

/** What a person adds to the settings for one run. */
export interface Request {
  agent?: string;
  /** Plan first, with the agent itself unless a planner is set. */
  plan?: boolean;
  reviewer?: string;
  allow?: string[];
  /** Runs a gap's case, in place of `gaps.check`. */
  check?: string;
  /** Further words for the agents, such as answers to a plan's questions. */
  note?: string;
  progress?(step: string): void;
}

export function settingsFor(settings: Settings, request: Request): Settings {
  const { remediate, gaps } = settings;
  const agent = request.agent?.trim() || remediate.agent;
  if (!agent) {
    throw new UserError('No coding agent is set up. Give --agent COMMAND, or set remediate.agent in layers.config.ts.');
  }
  return {
    ...settings,
    gaps: { ...gaps, check: request.check ?? gaps.check },
    remediate: {
      ...remediate,
      agent,
      planner: remediate.planner ?? (request.plan ? agent : undefined),
      reviewer: request.reviewer ?? remediate.reviewer,
      allow: [...remediate.allow, ...(request.allow ?? [])],
    },
  };
}

export function withNote(task: Task, { note }: Request): Task {
  return note ? { ...task, instruction: `${task.instruction}\n\nFrom the maintainer: ${note}` } : task;
}

/** The change passed, but there is nowhere to put it. */
export function undelivered(report: AttemptReport, message: string): AttemptReport {
  const failures = [{ cause: 'not-delivered' as const, message }];
  const step = { role: 'delivery' as const, startedAt: new Date().toISOString(), seconds: 0, failures };
  return {
    ...report,
    outcome: 'handed-over',
    stopped: 'The change was not delivered.',
    steps: [...report.steps, step],
  };
}
