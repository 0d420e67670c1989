import type { Settings } from '../../config/schema.ts';
import type { GitHub } from '../../github/client.ts';
import { UserError } from '../../model/errors.ts';
import { readGap, type Gap } from '../../model/gaps/gap.ts';
import { summariseGaps, type GapSummary } from '../../model/gaps/summary.ts';
import type { TicketUpdate, Tracker } from '../../model/gaps/tracker.ts';
import { localTracker } from '../../store/local-gaps.ts';
import { openState, type State } from '../../store/state-branch.ts';
import { resolveCommit, type Repository } from '../../workspace/git.ts';
import { withLock } from '../../workspace/lock.ts';
import { loadSettings } from '../../workspace/settings.ts';
import { commitTree, workingTree, type Tree } from '../../workspace/tree.ts';

/** All that work on gaps needs. */
export interface GapDesk {
  repository: Repository;
  tracker: Tracker;
  state: State;
  /** The commit at which cases, owners and risk are read, and its files. */
  head: string;
  tree: Tree;
  settings: Settings;
  now: Date;
}

export interface DeskOptions {
  /** Gaps are this repository's issues. Without it they live on the state branch. */
  github?: GitHub;
  state?: State;
  /** Default: those of the working tree. */
  settings?: Settings;
  /** Default: HEAD. */
  commit?: string;
  now?: Date;
}

/** Something that was done to a gap, in a few words of plain text. */
export interface GapAction {
  id: string;
  did: string;
}

export interface PlannedUpdate extends TicketUpdate {
  did: string[];
}

/** Opening writes nothing. */
export async function openGapDesk(repository: Repository, options: DeskOptions = {}): Promise<GapDesk> {
  const { github, now = new Date() } = options;
  const head = await resolveCommit(repository.root, options.commit ?? 'HEAD');
  const [tree, settings, state] = await Promise.all([
    commitTree(repository, head),
    options.settings ?? workingTree(repository).then(loadSettings),
    options.state ?? openState(repository, github?.remote(repository)),
  ]);
  const tracker = github
    ? await (await import('../../github/gaps/tracker.ts')).gitHubTracker(github, state)
    : localTracker(state, now);
  return { repository, tracker, state, head, tree, settings, now };
}

/** For work that writes. The gaps are read once the lock is held, so two alerts at once open one gap. */
export function withGapDesk<Result>(
  repository: Repository,
  options: DeskOptions,
  work: (desk: GapDesk) => Promise<Result>,
): Promise<Result> {
  return withLock(repository, 'gaps', async () => work(await openGapDesk(repository, options)));
}

export async function readGaps({ tracker, settings, now }: GapDesk): Promise<Gap[]> {
  return (await tracker.list()).map((ticket) => readGap(ticket, settings.gaps, now));
}

export async function listGaps(desk: GapDesk): Promise<GapSummary> {
  return summariseGaps(await readGaps(desk));
}

/** Takes an id as people type it: `12`, `#12`, an issue's address, `G-3fa9c1` or `3FA9C1`. */
export async function findGap(desk: GapDesk, typed: string): Promise<Gap> {
  const bare = (id: string): string => id.replace(/^(.*\/issues\/|#|g-?)/i, '').toLowerCase();
  const ticket = (await desk.tracker.list()).find(({ id }) => bare(id) === bare(typed.trim()));
  if (ticket) return readGap(ticket, desk.settings.gaps, desk.now);
  throw new UserError(
    desk.tracker.name === 'github'
      ? `There is no gap ${typed} on GitHub. "entropy gap list --publish" shows the ids.`
      : `There is no local gap ${typed}. "entropy gap list" shows the ids; add --publish for gaps on GitHub.`,
  );
}

export async function applyUpdates(desk: GapDesk, updates: readonly PlannedUpdate[]): Promise<GapAction[]> {
  await desk.tracker.update(updates);
  return updates.flatMap(({ ticket, did }) => did.map((what) => ({ id: ticket.id, did: what })));
}
