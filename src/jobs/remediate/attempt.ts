import type { Settings } from '../../config/schema.ts';
import type { Proposal } from '../../model/change.ts';
import type { AttemptReport, AttemptStep } from '../../model/remediation.ts';
import { commitOnto } from '../../refactors/commits.ts';
import { findChecks } from '../../refactors/verify/find-checks.ts';
import type { Base } from '../../refactors/verify/step.ts';
import { withTrial, type Trial } from '../../refactors/verify/trial.ts';
import { paragraphs } from '../../reports/markdown-text.ts';
import { renderAttemptMarkdown } from '../../reports/remediation.ts';
import type { Analysis } from '../../scanners/scan.ts';
import { git, type Repository } from '../../workspace/git.ts';
import { installedVersion } from '../../workspace/install.ts';
import { readLessons, relevantLessons } from '../../workspace/lessons.ts';
import { BRANCH_PREFIX } from '../../workspace/own-branches.ts';
import { loadRiskPolicy } from '../../workspace/risk-policy.ts';
import { commitTree } from '../../workspace/tree.ts';
import { redact } from '../redact.ts';
import { agentVersion } from './agent.ts';
import { criteriaOf, type Criterion, type Shown } from './criteria.ts';
import { repair } from './repair.ts';
import { widened, type Task } from './task.ts';
import { deletionsOf, unsoundBase } from './verification.ts';
import { HandOver, recordStep, secondsSince, type Workshop } from './workshop.ts';

export const REMEDIATION = 'remediation';

export interface AttemptOptions {
  repository: Repository;
  /** The commit to work on. */
  base: string;
  /** With `remediate.agent` set. */
  settings: Settings;
  /** Makes the task from the scan of `base`. */
  taskOf(analysis: Analysis): Task | Promise<Task>;
  /** In milliseconds since 1970. No agent runs past it. */
  deadline?: number;
  progress?(step: string): void;
}

export interface Attempt {
  report: AttemptReport;
  /** Only when it is repaired. No branch points at its commit yet. */
  proposal?: Proposal;
}

export const remediationBranch = (taskId: string): string => `${BRANCH_PREFIX}${REMEDIATION}/${taskId}`;

/** What is stored and posted must hold no credential from a command line, and no path of this machine. */
function publishable(steps: readonly AttemptStep[], settings: Settings): AttemptStep[] {
  const clean = (text: string): string => redact(text, settings);
  return steps.map(({ command, failures, ...step }) => ({
    ...step,
    command: command && clean(command.replace(/\b(\w*(?:key|token|secret|password)\w*[= ])\S+/gi, '$1…')),
    failures: failures.map(({ cause, message }) => ({ cause, message: clean(message) })),
  }));
}

async function openWorkshop(
  options: AttemptOptions,
  task: Task,
  criteria: Criterion[],
): Promise<Omit<Workshop, 'desk' | 'steps'>> {
  const { repository, base, settings, deadline = Infinity } = options;
  const rules = await commitTree(repository, base);
  const lessons = relevantLessons(await readLessons(rules, settings.gaps.lessons), task.files).map(({ text }) => text);
  const briefing = { task, criteria: criteria.map(({ text }) => text), lessons, limits: settings.remediate };
  return { base, settings, policy: await loadRiskPolicy(rules), briefing, deadline };
}

async function attemptIn(trial: Trial, options: AttemptOptions): Promise<Attempt> {
  const { repository, settings, progress } = options;
  const started = new Date();
  trial.progress('Scanning the base');
  const base: Base = { ...(await trial.scan(options.base)), tree: options.base };
  const task = widened(await options.taskOf(base), settings.remediate.allow);
  const criteria = criteriaOf(task, await findChecks(base.project));
  const steps: AttemptStep[] = [];
  const shown: Shown = {};
  let tree: string | undefined;
  let stopped: string | undefined;
  try {
    const unsound = await recordStep(steps, { role: 'preflight' }, () => unsoundBase(trial, base));
    if (unsound.length > 0) throw new HandOver('The base is not sound, so no agent was started.');
    const shop = await openWorkshop(options, task, criteria);
    tree = await withTrial(options.base, settings, { dependenciesFrom: repository, progress }, (desk) =>
      repair({ ...shop, desk, steps }, trial, base, shown),
    );
  } catch (error) {
    if (!(error instanceof HandOver)) throw error;
    stopped = error.message;
  }
  const report: AttemptReport = {
    version: 1,
    task: { id: task.id, title: task.title },
    base: options.base,
    startedAt: started.toISOString(),
    seconds: secondsSince(started),
    outcome: tree ? 'repaired' : 'handed-over',
    stopped,
    output: redact(steps.at(-1)?.failures[0]?.detail ?? '', settings) || undefined,
    steps: publishable(steps, settings),
    criteria: criteria.map(({ text, isMet }) => ({ text, met: isMet(shown) })),
    checks: shown.last?.checks ?? [],
    deletions: tree ? deletionsOf(base.project, (await trial.scan(tree)).project, shown.last!.files) : [],
    versions: await versionsOf(trial),
  };
  return tree ? withProposal(report, repository, task, tree, shown) : { report };
}

async function versionsOf({ checkout, settings }: Trial): Promise<Record<string, string>> {
  return {
    agent: await agentVersion(checkout.root, settings),
    entropy: installedVersion(),
    node: process.versions.node,
    git: (await git(checkout.root, ['version'])).replace('git version ', ''),
  };
}

async function withProposal(
  report: AttemptReport,
  repository: Repository,
  task: Task,
  tree: string,
  { last }: Shown,
): Promise<Attempt> {
  const { checks, verified, score, files } = last!;
  const { base } = report;
  const title = task.title.replace(/\s+/g, ' ');
  const why = 'A coding agent wrote this change, and entropy verified it.';
  const commit = await commitOnto(repository, base, tree, paragraphs(task.subject ?? title, why, task.closes));
  const branch = remediationBranch(task.id);
  const notes = paragraphs(renderAttemptMarkdown(report), task.closes);
  const change = { branch, commit, base, kind: REMEDIATION, area: task.id, title, why, findings: task.fixes };
  return { report: { ...report, commit }, proposal: { ...change, files, checks, verified, score, notes } };
}

/** Has agents do one task in temporary worktrees. It moves no branch and stores nothing. */
export function attemptTask(options: AttemptOptions): Promise<Attempt> {
  const { repository, base, settings, progress } = options;
  return withTrial(base, settings, { dependenciesFrom: repository, progress }, (trial) => attemptIn(trial, options));
}
