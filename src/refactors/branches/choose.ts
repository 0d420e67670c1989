// Fills the night's slots: each batch is packed and checked alone, and then all are tested together.
import { NO_SLOT, type LeftAlone } from '../../model/change.ts';
import { sum } from '../../model/collections.ts';
import { isLockfile } from '../../workspace/package-manager.ts';
import type { Build, Built } from '../build.ts';
import type { Editor } from '../editing/editor.ts';
import { Refusal } from '../editing/refusal.ts';
import { applyChanges, type Change } from '../plan.ts';
import { sift, type Sifted } from '../sift.ts';
import type { Step, Verdict } from '../verify/step.ts';
import type { Steps } from '../verify/steps.ts';
import { filesOf, findingsOf, isTrivial, pack, type Batch, type Limits } from './batches.ts';
import type { Failures } from './failures.ts';

/** A batch that has passed its checks alone. */
export interface Accepted extends Batch {
  built: Built;
  verdicts: Verdict[];
}

/** What a night has to work with, and what it has put off so far. */
export interface Night {
  editor: Editor;
  build: Build;
  steps: Steps;
  failures: Failures;
  left: LeftAlone[];
}

/** How many more batches than there are slots may be tried before the night gives up. */
const SPARE_TRIES = 5;

const changesOf = (batches: readonly Batch[]): Change[] => batches.flatMap(({ changes }) => changes);

export function putOff(left: LeftAlone[], changes: readonly Change[], reason: string, failed = false): void {
  if (changes.length > 0) left.push({ findings: findingsOf(changes), reason, failed });
}

/** Sifts, and remembers what was to blame. */
async function tryChanges(night: Night, changes: readonly Change[], steps: readonly Step[]): Promise<Sifted> {
  const sifted = await sift(changes, night.build, steps, night.editor.project.settings);
  for (const { change, reason, blamed, isFinal } of sifted.rejected) {
    if (blamed) night.failures.add(change);
    putOff(night.left, [change], reason, blamed || isFinal);
  }
  return sifted;
}

/** Tells whether changes share no file with the others, and do the same whether or not those are merged first. */
function independenceFrom(others: readonly Change[], editor: Editor): (changes: Change[]) => boolean {
  const edited = filesOf(others);
  const claimed = new Set([...edited, ...others.flatMap(({ reliedOn }) => reliedOn)]);
  const merged = applyChanges(editor, others);
  const textIn = (state: Editor, file: string): string | false => state.has(file) && state.text(file);
  return (changes) => {
    const clashes = ({ files, reliedOn }: Change): boolean =>
      files.some((file) => claimed.has(file)) || reliedOn.some((file) => edited.has(file));
    if (changes.some(clashes) || merged instanceof Refusal) return false;
    const [alone, after] = [applyChanges(editor, changes), applyChanges(merged, changes)];
    if (alone instanceof Refusal || after instanceof Refusal) return false;
    return alone.changedFiles().every((file) => !claimed.has(file) && textIn(alone, file) === textIn(after, file));
  };
}

/** A formatter may make a change larger than it was planned. Nobody reads a lockfile line by line. */
function isOversize({ files }: Built, { maxFiles, maxLines }: Limits): boolean {
  const reviewed = files.filter(({ deleted, file }) => !deleted && !isLockfile(file));
  return files.length > maxFiles || sum(reviewed.map(({ added, removed }) => added + removed)) > maxLines;
}

async function acceptAlone(night: Night, batch: Batch, changes: readonly Change[]): Promise<Accepted[]> {
  const { kept, passed } = await tryChanges(night, changes, night.steps.alone);
  if (!passed) return [];
  if (!isOversize(passed.built, night.editor.project.settings.pullRequests))
    return [{ ...batch, changes: kept, ...passed }];
  putOff(night.left, kept.slice(-1), 'It does not fit in this pull request.');
  return acceptAlone(night, batch, kept.slice(0, -1));
}

/** Takes the batches in order. One that is `open` already has its pull request, and needs no slot. */
export async function chooseBatches(
  night: Night,
  batches: Batch[],
  open: readonly string[],
  slots: number,
): Promise<Accepted[]> {
  const { editor, left } = night;
  const accepted: Accepted[] = [];
  let tries = slots + SPARE_TRIES;
  for (const batch of batches) {
    const isNew = !open.includes(batch.branch);
    const used = accepted.filter(({ branch }) => !open.includes(branch)).length;
    if (isNew && (used >= slots || tries === 0)) {
      putOff(left, batch.changes, NO_SLOT);
      continue;
    }
    const free = pack(
      batch.changes,
      editor.project.settings.pullRequests,
      independenceFrom(changesOf(accepted), editor),
    );
    const packed = isNew && isTrivial(free) ? [] : free;
    const overflow = batch.changes.filter((change) => !packed.includes(change));
    putOff(left, overflow, 'It waits for another pull request to be merged.');
    if (isNew && packed.length > 0) tries--;
    accepted.push(...(await acceptAlone(night, batch, packed)));
  }
  return accepted;
}

/** Runs the tests once for all the branches. A branch that loses a change to them is checked alone again. */
export async function testTogether(
  night: Night,
  batches: Accepted[],
): Promise<{ accepted: Accepted[]; tests: Verdict[] }> {
  const { kept, rejected, passed } = await tryChanges(night, changesOf(batches), [night.steps.together]);
  if (rejected.length === 0) return { accepted: batches, tests: passed?.verdicts ?? [] };
  const remaining: Accepted[] = [];
  for (const batch of batches) {
    const survivors = batch.changes.filter((change) => kept.includes(change));
    remaining.push(...(await acceptAlone(night, batch, survivors)));
  }
  return testTogether(night, remaining);
}
