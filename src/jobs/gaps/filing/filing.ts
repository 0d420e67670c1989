import type { Gap } from '../../../model/gaps/gap.ts';
import { DEFAULT_SEVERITY, GAP_SEVERITIES, mostSevere } from '../../../model/gaps/severity.ts';
import { recordsOf } from '../../../model/gaps/ticket.ts';
import { NIGHT_MS } from '../../../model/pull-records.ts';
import { readCursor, saveCursor, type Cursor } from '../../../store/gap-memory.ts';
import { findCommit, isAncestor } from '../../../workspace/git.ts';
import type { LoggedCommit } from '../../../workspace/history.ts';
import { readGaps, type GapAction, type GapDesk } from '../desk.ts';
import { findingsDraft, fixesDraft, spreadDraft, type NightlyDraft } from './drafts.ts';
import { createGap } from '../open.ts';
import { readPathKnowledge } from '../paths.ts';
import { isCovered, type ScanView } from './scan-gaps.ts';
import { findUncasedFixes, groupFixes } from './uncased-fixes.ts';

function commitsOf({ source, ticket }: Gap): string[] {
  return [
    ...(source?.kind === 'commits' ? source.commits : []),
    ...recordsOf(ticket, 'tried').map(({ commit }) => commit),
    ...recordsOf(ticket, 'proved').flatMap(({ proof }) => proof?.fix ?? []),
  ];
}

async function fixesSince(
  { repository, head }: GapDesk,
  cursor: Cursor,
  gaps: readonly Gap[],
): Promise<LoggedCommit[]> {
  if (cursor.commit === head) return [];
  // After history was rewritten, or in a shallow clone, only the time says what is new.
  const known = await findCommit(repository.root, cursor.commit);
  const start = known && (await isAncestor(repository, known, head)) ? [`^${known}`] : [`--since=${cursor.at}`];
  const filed = new Set(gaps.flatMap(commitsOf));
  const fixes = await findUncasedFixes(repository, [...start, head]);
  return fixes.filter((fix) => !filed.has(fix.id));
}

function draftsFromScan(scan: ScanView, gaps: readonly Gap[]): NightlyDraft[] {
  const drafts = [
    ...[...scan.unfixed].map(([rule, findings]) => findingsDraft(rule, findings)),
    ...scan.spread.map((spread) =>
      spreadDraft(
        spread,
        spread.fingerprints.flatMap((id) => scan.active.get(id) ?? []),
      ),
    ),
  ];
  return drafts.filter(({ source }) => source.kind === 'commits' || !isCovered(source, gaps, scan));
}

/** Opens the night's gaps, the most severe first. Those past the allowance are found again the next night. */
export async function fileGaps(
  desk: GapDesk,
  scan: ScanView | undefined,
): Promise<{ actions: GapAction[]; waiting: number }> {
  const { state, tracker, head, now } = desk;
  const [gaps, cursor, { riskOf }] = await Promise.all([
    readGaps(desk),
    readCursor(state, tracker),
    readPathKnowledge(desk.tree),
  ]);
  // The first run only marks the place: the history before it is not filed.
  const fixes = cursor ? await fixesSince(desk, cursor, gaps) : [];
  const drafts = [...(scan ? draftsFromScan(scan, gaps) : []), ...groupFixes(fixes).map(fixesDraft)]
    .map((draft) => ({ ...draft, severity: mostSevere(DEFAULT_SEVERITY, riskOf(draft.paths))! }))
    .sort((a, b) => GAP_SEVERITIES.indexOf(a.severity) - GAP_SEVERITIES.indexOf(b.severity));
  const tonight = gaps.filter(
    ({ source, ticket }) => source && now.getTime() - Date.parse(ticket.createdAt) < NIGHT_MS,
  );
  const room = Math.max(desk.settings.gaps.maxNew - tonight.length, 0);
  const actions: GapAction[] = [];
  for (const draft of drafts.slice(0, room)) {
    actions.push({ id: (await createGap(desk, draft)).id, did: `opened: ${draft.title}` });
  }
  const waiting = drafts.slice(room);
  if (cursor?.commit !== head && !waiting.some(({ source }) => source.kind === 'commits')) {
    await saveCursor(state, tracker, { version: 1, commit: head, at: now.toISOString() });
  }
  return { actions, waiting: waiting.length };
}
