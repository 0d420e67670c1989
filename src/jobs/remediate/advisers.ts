import { readdirSync } from 'node:fs';
import type { Failure } from '../../model/remediation.ts';
import { listOf } from '../../model/words.ts';
import { changedFiles, patchBetween } from '../../refactors/commits.ts';
import { withScratchFolder } from '../../workspace/scratch.ts';
import { ask, askAtDesk, HandOver, recordStep, type Workshop } from './workshop.ts';

/** Models put their lines in lists and in bold. */
const QUESTION = /^[\s>*_#\d.-]*(?:open )?question\s*\d*[*_]*:[\s*_]*(?!none\b|n\/a\b)(?=[^\s*_])(.+)$/gim;
const VERDICT = /^[\s>*_#-]*verdict[\s*_]*:[\s*_]*(\w+)[\s*_.]*$/gim;
const MAX_ANSWER = 8000;

/** The planner's plan. One with open questions is not acted on. */
export async function plan(shop: Workshop, command: string): Promise<string> {
  let text = '';
  const failures = await recordStep(shop.steps, { role: 'planner', command }, async () => {
    const left = await askAtDesk(shop, shop.base, command, { role: 'planner', scope: shop.briefing.task.scope });
    text = left.answer.trim();
    const edited = (await changedFiles(shop.desk.checkout, shop.base, left.tree)).map(({ file }) => file);
    const questions = [...text.matchAll(QUESTION)].map(([, question]) => question!.trim().slice(0, 500));
    return [
      ...left.failures,
      ...(edited.length > 0
        ? [{ cause: 'out-of-scope' as const, message: `The planner changed ${listOf(edited)}.` }]
        : []),
      ...questions.map((message) => ({ cause: 'open-questions' as const, message })),
    ];
  });
  if (failures.length === 0) return text.slice(0, MAX_ANSWER);
  const asks = failures.some(({ cause }) => cause === 'open-questions');
  throw new HandOver(
    asks ? 'The plan has open questions. Answer them with --note, and run it again.' : 'The planner failed.',
  );
}

/** The reviewer runs in an empty folder, so it has only the task and the diff, and no way to alter the change. */
export async function review(shop: Workshop, command: string, tree: string): Promise<Failure[]> {
  const diff = await patchBetween(shop.desk.checkout, shop.base, tree);
  const judge = async (dir: string): Promise<Failure[]> => {
    const { answer, failures } = await ask(shop, dir, command, { role: 'reviewer', diff });
    if (failures.length > 0) return failures;
    // An agent's own tool may keep its state in a hidden folder.
    if (readdirSync(dir).some((name) => !name.startsWith('.'))) {
      return [{ cause: 'out-of-scope', message: 'The reviewer wrote files.' }];
    }
    const verdict = [...answer.matchAll(VERDICT)].at(-1)?.[1]?.toLowerCase();
    if (verdict === 'approve' || verdict === 'approved') return [];
    if (!verdict) return [{ cause: 'agent-failed', message: 'The reviewer gave no verdict.' }];
    return [
      { cause: 'review-rejected', message: 'The reviewer rejected the change.', detail: answer.slice(-MAX_ANSWER) },
    ];
  };
  const failures = await recordStep(shop.steps, { role: 'reviewer', command }, () => withScratchFolder('empty', judge));
  if (failures.every(({ cause }) => cause === 'review-rejected')) return failures;
  throw new HandOver('The reviewer failed.');
}
