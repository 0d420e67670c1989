import type { Gap } from '../../../model/gaps/gap.ts';
import { recordsOf } from '../../../model/gaps/ticket.ts';
import { referTo, type MergedChange } from '../../../model/gaps/tracker.ts';
import { compareText, append } from '../../../model/collections.ts';
import { DAY } from '../../../model/time.ts';
import { readCommits } from '../../../workspace/history.ts';
import type { GapDesk } from '../desk.ts';

/** Gaps closed longer ago than this are history: adopting entropy does not reopen them. */
const RECENT_DAYS = 30;

const RECENT_COMMITS = 1000;

/** GitHub's closing keywords, before an issue's number or address, or a local id. */
const CLOSES =
  /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+(?:gap\s+)?(#\d+|G-[\da-f]{6}|https?:\S+\/issues\/\d+)\b/gi;

export const closedAt = ({ ticket }: Gap): string | undefined =>
  ticket.state === 'closed' ? ticket.events.findLast(({ type }) => type === 'closed')?.at : undefined;

export function isClosedUnproven(gap: Gap, now: Date): boolean {
  return gap.closedAs === 'completed' && !gap.proved && now.getTime() - Date.parse(closedAt(gap)!) < RECENT_DAYS * DAY;
}

function isUntried({ ticket }: Gap, { commit, at }: MergedChange): boolean {
  // A change from before a reopening did not settle the matter.
  const reopened = ticket.events.findLast(({ type }) => type === 'reopened');
  if (reopened && Date.parse(at) < Date.parse(reopened.at) - 1000) return false;
  return !recordsOf(ticket, 'tried').some((tried) => tried.commit === commit);
}

/** For each gap that still needs its proof, the newest change not yet tried that says it closes the gap. */
export async function findMergedFixes(desk: GapDesk, gaps: readonly Gap[]): Promise<Map<Gap, MergedChange>> {
  const waiting = gaps.filter(
    (gap) => gap.source?.kind !== 'findings' && (gap.state === 'open' ? !gap.proved : isClosedUnproven(gap, desk.now)),
  );
  if (waiting.length === 0) return new Map();
  const [earliest = desk.now.toISOString()] = waiting.flatMap((gap) => closedAt(gap) ?? []).sort(compareText);
  const [pulls, commits] = await Promise.all([
    desk.tracker.mergedSince(new Date(Date.parse(earliest) - DAY).toISOString()),
    readCommits(desk.repository.root, [`--max-count=${RECENT_COMMITS}`, desk.head], { files: false }),
  ]);
  const direct = commits.map(({ id, at, subject, body }) => ({ commit: id, at, text: `${subject}\n${body}` }));
  const closing = new Map<string, MergedChange[]>();
  // Pull requests come first: each knows all the commits that belong to it.
  for (const change of [...pulls.toSorted((a, b) => compareText(b.at, a.at)), ...direct]) {
    for (const [, reference] of change.text.matchAll(CLOSES)) append(closing, reference!.toLowerCase(), change);
  }
  return new Map(
    waiting.flatMap((gap) => {
      const changes = [referTo(gap.id), gap.url ?? ''].flatMap((name) => closing.get(name.toLowerCase()) ?? []);
      const change = changes.find((candidate) => isUntried(gap, candidate));
      return change ? [[gap, change] as const] : [];
    }),
  );
}
