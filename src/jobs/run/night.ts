import type { Settings } from '../../config/schema.ts';
import type { GitHub } from '../../github/client.ts';
import { NO_SLOT } from '../../model/change.ts';
import { hashOf } from '../../model/hash.ts';
import type { NightReport } from '../../model/night.ts';
import { readLastNight, saveLastNight, type LastNight, type NightMode } from '../../store/last-night.ts';
import { openState, type State } from '../../store/state-branch.ts';
import { installMark } from '../../workspace/environment.ts';
import { resolveCommit, type Repository } from '../../workspace/git.ts';
import { installedVersion } from '../../workspace/install.ts';
import { loadSettings } from '../../workspace/settings.ts';
import { commitTree } from '../../workspace/tree.ts';
import { openLocalOutlet } from './local-outlet.ts';
import type { Claimant, Outlet } from './outlet.ts';

interface Surroundings {
  github: GitHub | undefined;
  now: Date;
  progress(step: string): void;
}

/** What one run works with. */
export interface Night extends Surroundings {
  repository: Repository;
  head: string;
  /** The commit that is scanned: HEAD, or when publishing the tip on origin that it leads to. */
  base: string;
  /** As committed there. */
  settings: Settings;
  state: State;
  outlet: Outlet;
  last: LastNight | undefined;
}

const modeOf = ({ github }: Surroundings): NightMode => (github ? 'published' : 'local');

async function settingsAt(repository: Repository, commit: string): Promise<Settings> {
  return loadSettings(await commitTree(repository, commit));
}

/** Reads git, and GitHub when publishing. Writes nothing. */
export async function openNight(repository: Repository, surroundings: Surroundings): Promise<Night> {
  const { github, now } = surroundings;
  const head = await resolveCommit(repository.root, 'HEAD');
  const atHead = await settingsAt(repository, head);
  // Octokit is loaded only when it is needed.
  const target = github && (await (await import('../pulls/base.ts')).findBase(repository, github, atHead.pullRequests));
  const base = target?.base ?? head;
  const settings = base === head ? atHead : await settingsAt(repository, base);
  const state = await openState(repository, github?.remote(repository));
  const desk = target && { repository, github, state, settings: settings.pullRequests, ...target, now };
  const outlet = desk
    ? await (await import('./github-outlet.ts')).openGitHubOutlet(desk)
    : await openLocalOutlet(repository, state, settings.pullRequests);
  const last = await readLastNight(state, modeOf(surroundings));
  return { ...surroundings, repository, head, base, settings, state, outlet, last };
}

/** A local run also notices a new install. Publishing machines install afresh each night, so there it says nothing. */
export function inputsOf({ repository, github, base, settings }: Night): string {
  return hashOf(base, settings, installedVersion(), !github && installMark(repository.root));
}

export const claimId = ({ number, head }: Claimant): string => `${number}:${head}`;

const isInstalled = ({ repository }: Night): boolean => installMark(repository.root) !== undefined;

/** Whether a scan and its verification could only repeat the last run's. */
export function isUnchanged(night: Night): boolean {
  const { last, outlet, now } = night;
  if (!last || last.inputs !== inputsOf(night) || last.outputs !== outlet.outputs) return false;
  const claims = new Set(outlet.claimants.map(claimId));
  const causes = [
    isInstalled(night) && !last.installed,
    last.wakeAt !== undefined && Date.parse(last.wakeAt) <= now.getTime(),
    last.full && outlet.hasFreeSlot,
    last.heldBy.some((claim) => !claims.has(claim)),
  ];
  return !causes.includes(true);
}

/** Written last of all, so that a run which is cut short is done again. */
export async function rememberNight(
  night: Night,
  { score, branches, waiting }: NightReport,
  memory: Pick<LastNight, 'outputs' | 'wakeAt' | 'heldBy' | 'failed'>,
  gapsWakeAt: string | undefined,
): Promise<void> {
  if (!score) return;
  await saveLastNight(night.state, modeOf(night), {
    ...memory,
    inputs: inputsOf(night),
    installed: isInstalled(night),
    wakeAt: [memory.wakeAt, gapsWakeAt].filter(Boolean).sort()[0],
    full: waiting.some(({ reason }) => reason === NO_SLOT),
    score,
    branches,
    waiting,
  });
}
