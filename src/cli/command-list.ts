import type { Command } from 'commander';

interface ListedCommand {
  name: string;
  summary: string;
  /** Only the command that was asked for is loaded. */
  load(): Promise<{ define(command: Command): void }>;
}

export const commands: ListedCommand[] = [
  {
    name: 'run',
    summary: 'The nightly job: scan, score, verified refactor branches, gaps',
    load: () => import('./commands/run.ts'),
  },
  {
    name: 'scan',
    summary: 'Every finding and the score of the working tree',
    load: () => import('./commands/scan.ts'),
  },
  { name: 'lint', summary: 'The fast rules, on staged or named files', load: () => import('./commands/lint.ts') },
  { name: 'fix', summary: 'Apply verified refactors to the working tree', load: () => import('./commands/fix.ts') },
  { name: 'init', summary: 'Set up layers, a baseline, hooks and workflows', load: () => import('./commands/init.ts') },
  {
    name: 'baseline',
    summary: 'Accept the present findings, so that only new ones fail',
    load: () => import('./commands/baseline.ts'),
  },
  {
    name: 'explain',
    summary: 'The reason for a rule, or the evidence for a finding',
    load: () => import('./commands/explain.ts'),
  },
  {
    name: 'graph',
    summary: 'Draw layers and domains, with the violations marked',
    load: () => import('./commands/graph.ts'),
  },
  { name: 'report', summary: 'Write the HTML or Markdown report', load: () => import('./commands/report.ts') },
  { name: 'badge', summary: 'Write the score badge', load: () => import('./commands/badge.ts') },
  { name: 'doctor', summary: 'Check the set-up and rate the harness', load: () => import('./commands/doctor.ts') },
  { name: 'gap', summary: 'Open, list, triage and close harness gaps', load: () => import('./commands/gap.ts') },
  { name: 'hook', summary: 'Answer a coding agent or git hook', load: () => import('./commands/hook.ts') },
  { name: 'gate', summary: 'Check a change against the risk contract', load: () => import('./commands/gate.ts') },
  {
    name: 'remediate',
    summary: 'Hand a finding or gap to your coding agent',
    load: () => import('./commands/remediate.ts'),
  },
  { name: 'schedule', summary: 'Run the nightly job on a schedule', load: () => import('./commands/schedule.ts') },
  { name: 'worker', summary: 'Take jobs from a fleet queue', load: () => import('./commands/worker.ts') },
  {
    name: 'fleet',
    summary: 'Show the status of scheduled repositories, and retry failed jobs',
    load: () => import('./commands/fleet.ts'),
  },
];
