import { UserError } from '../../../model/errors.ts';
import type { Gap } from '../../../model/gaps/gap.ts';
import type { GapRecord, Proof } from '../../../model/gaps/ticket.ts';
import { listOf, shortCommit } from '../../../model/words.ts';
import { inlineCode } from '../../../reports/markdown-text.ts';
import { resolveCommit } from '../../../workspace/git.ts';
import { commitTime } from '../../../workspace/history.ts';
import { findSettingsFile } from '../../../workspace/settings.ts';
import { applyUpdates, type GapDesk, type PlannedUpdate } from '../desk.ts';
import { proveCase, type Case, type Verdict } from './proof.ts';

const MAX_CAUSE = 500;

export interface CloseRequest {
  fix: string;
  /** A path in the repository, or a house rule's id. */
  case: string;
  check?: string;
  cause?: string;
}

/** A time from a commit is believed only if it lies between the gap's last opening and now. */
export function believedTime({ detected, ticket }: Gap, time: string, now: Date): string {
  const opened = ticket.events.findLast(({ type }) => type === 'reopened')?.at ?? detected;
  // Git keeps whole seconds.
  const late = Date.parse(time) > Date.parse(opened) - 1000 && Date.parse(time) <= now.getTime();
  return late ? time : now.toISOString();
}

export function planClosing(gap: Gap, found: Proof, times: { fix: string; case: string }): PlannedUpdate {
  const proof = { ...found, cause: (gap.form.cause ?? found.cause).slice(0, MAX_CAUSE) };
  const names = proof.rules.length > 0 ? proof.rules : [proof.file];
  const fixed: GapRecord[] = gap.sla.fix.state === 'done' ? [] : [{ type: 'fixed', at: times.fix, commit: proof.fix }];
  return {
    ticket: gap.ticket,
    did: [`closed: ${listOf(names)} fails before ${shortCommit(proof.fix)} and passes on it`],
    note: {
      text: `Proven: ${listOf(names.map(inlineCode))} fails before ${proof.fix} and passes on it.`,
      records: [...fixed, { type: 'proved', at: times.case, proof }],
    },
    state: 'completed',
  };
}

function caseOf({ tree }: GapDesk, request: CloseRequest): Case | undefined {
  const settingsFile = findSettingsFile(tree);
  const rule = !tree.files.has(request.case) && /^custom\/[^.]+$/.test(request.case) ? request.case : undefined;
  const file = rule ? settingsFile : request.case;
  if (!file || !tree.files.has(file)) return undefined;
  if (request.check?.trim()) return { files: [file], check: { command: request.check, dir: '' } };
  if (file === settingsFile) return { files: [file], rule };
  throw new UserError(`Give --check, the command that runs the case, such as --check "node --test ${file}".`);
}

/** Closes a gap if its case is proven, and otherwise changes nothing. */
export async function closeGap(desk: GapDesk, gap: Gap, request: CloseRequest): Promise<Verdict> {
  const commit = await resolveCommit(desk.repository.root, request.fix);
  if (gap.source?.kind === 'findings') {
    return {
      refusal: `Its case is the rule ${gap.source.rule}. "entropy run" closes it once those findings are gone.`,
    };
  }
  const guard = caseOf(desk, request);
  if (!guard)
    return { refusal: `The case is taken from HEAD, which has no ${request.case}. Check the path, and commit it.` };
  const verdict = await proveCase(desk, { commit }, guard);
  if ('refusal' in verdict) return verdict;
  const committed = new Date((await commitTime(desk.repository.root, commit))! * 1000).toISOString();
  const times = { fix: believedTime(gap, committed, desk.now), case: desk.now.toISOString() };
  const withCause = { ...gap, form: { ...gap.form, cause: request.cause ?? gap.form.cause } };
  await applyUpdates(desk, [planClosing(withCause, verdict.proof, times)]);
  return verdict;
}
