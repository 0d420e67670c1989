import { groupBy } from '../../model/collections.ts';
import type { Finding, Place } from '../../model/finding.ts';
import { DAY_SECONDS } from '../../model/time.ts';
import { blamer } from '../../workspace/blame.ts';
import { readHistory } from '../../workspace/history.ts';

/** When the wait for a fix ends, in seconds; nothing when it need not wait. `files` are those that it would change. */
export type WaitOf = (finding: Finding, files: readonly string[]) => number | undefined;

/** Merging copies rewrites all of them; any other fix concerns its finding's own lines. */
function placesOf(finding: Finding): Place[] {
  if (finding.remedy?.kind === 'delete-file') return [];
  return finding.remedy?.kind === 'merge-copies' ? [finding, ...(finding.related ?? [])] : [finding];
}

const keyOf = ({ file, line, endLine }: Place): string => `${file}:${line}:${endLine}`;

/** New code is often unused only because the work that will use it has not landed yet. */
export async function findYoungCode(
  root: string,
  findings: readonly Finding[],
  waitDays: number,
  now: Date,
): Promise<WaitOf> {
  if (waitDays === 0) return () => undefined;
  const wait = Math.round(waitDays * DAY_SECONDS);
  const since = Math.floor(now.getTime() / 1000) - wait + 1;
  const history = await readHistory(root, since);
  const added = new Map(history.flatMap(({ time, added: files }) => files.map((file) => [file, time] as const)));
  const lastEdits = new Map(
    history.toReversed().flatMap(({ time, edited }) => edited.map((file) => [file, time] as const)),
  );

  const written = new Map<string, number>();
  const blame = blamer(root, history, since);
  const places = findings.filter(({ remedy, edits }) => remedy ?? edits).flatMap(placesOf);
  for (const [file, inFile] of groupBy(places, (place) => place.file)) {
    const lastEdit = lastEdits.get(file);
    if (lastEdit === undefined) continue;
    for (const [index, author] of (await blame(file, inFile)).entries()) {
      // Lines that git cannot trace may be as new as the file's last edit.
      if (author !== 'earlier') written.set(keyOf(inFile[index]!), author === 'uncommitted' ? lastEdit : author.time);
    }
  }

  return (finding, files) => {
    const times = [
      ...placesOf(finding).map((place) => written.get(keyOf(place))),
      ...files.map((file) => added.get(file)),
    ];
    const known = times.filter((time) => time !== undefined);
    return known.length > 0 ? Math.max(...known) + wait : undefined;
  };
}
