import path from 'node:path';
import { applyUpdates, findGap, listGaps, openGapDesk, withGapDesk } from '../jobs/gaps/desk.ts';
import type { DeskOptions, GapDesk } from '../jobs/gaps/desk.ts';
import { planEdit } from '../jobs/gaps/edit.ts';
import { reportGap } from '../jobs/gaps/open.ts';
import { UserError } from '../model/errors.ts';
import { viewOf } from '../model/gaps/gap.ts';
import type { GapSeverity } from '../model/gaps/severity.ts';
import { referTo } from '../model/gaps/tracker.ts';
import { parsePastTime } from '../model/gaps/typed-time.ts';
import { countsLine, renderActions, renderGap, renderGaps } from '../reports/gaps.ts';
import { printable } from '../reports/printable.ts';
import { openRepository, type Repository } from '../workspace/git.ts';
import { toRepositoryPath } from '../workspace/paths.ts';
import { connect } from './connect.ts';
import { print, printJson, withProgress } from './output.ts';

interface Common {
  publish?: boolean;
  format?: string;
}

async function locate({ publish }: Common): Promise<[Repository, DeskOptions]> {
  const repository = await openRepository('.');
  return [repository, publish ? { github: await connect(repository) } : {}];
}

const reading = async (options: Common): Promise<GapDesk> => openGapDesk(...(await locate(options)));

async function writing(options: Common, work: (desk: GapDesk) => Promise<void>): Promise<void> {
  await withGapDesk(...(await locate(options)), work);
}

function answer({ format }: Common, json: object, text: string): void {
  if (format === 'json') printJson({ version: 1, ...json });
  else print(text);
}

/** A path may be given from the current folder or from the root. */
function inRepository({ repository, tree }: GapDesk, typed: string): string {
  const plain = typed.replaceAll('\\', '/');
  const fromHere = toRepositoryPath(repository.root, path.resolve(plain));
  return tree.files.has(fromHere) || path.isAbsolute(plain) || plain.startsWith('.') ? fromHere : plain;
}

function detectedAt(typed: string | undefined): Date | undefined {
  if (typed === undefined) return undefined;
  const parsed = parsePastTime(typed, Date.now());
  if ('problem' in parsed) throw new UserError(`--detected: ${parsed.problem}`);
  return new Date(parsed.time);
}

interface OpenOptions extends Common {
  title: string;
  severity: GapSeverity;
  detected?: string;
  body?: string;
  steps?: string;
  path?: string[];
}

export function open(options: OpenOptions): Promise<void> {
  const detected = detectedAt(options.detected);
  return writing(options, async (desk) => {
    const paths = options.path?.map((typed) => inRepository(desk, typed));
    const { id, created } = await reportGap(desk, { ...options, detected, paths });
    if (!created) console.error(`${referTo(id)} is already open with this title.`);
    answer(options, { ...viewOf(await findGap(desk, id)), created }, id);
  });
}

export async function list(options: Common & { all?: boolean; failOnBreach?: boolean }): Promise<void> {
  const summary = await listGaps(await reading(options));
  answer(options, summary, renderGaps(summary, options));
  if (options.failOnBreach && summary.breached > 0) process.exitCode = 1;
}

export async function show(id: string, options: Common): Promise<void> {
  const gap = await findGap(await reading(options), id);
  answer(options, { ...viewOf(gap), body: gap.ticket.body, proof: gap.proof }, renderGap(gap));
}

export function triage(options: Common): Promise<void> {
  return writing(options, async (desk) => {
    const { summary, actions } = await (await import('../jobs/gaps/triage.ts')).triageGaps(desk);
    answer(options, { ...summary, actions }, `${renderActions(actions) || 'Nothing to do.'}\n${countsLine(summary)}`);
  });
}

interface UpdateOptions extends Common {
  severity?: GapSeverity;
  pause?: boolean;
  resume?: boolean;
  assign?: string[];
  notPlanned?: boolean;
  reopen?: boolean;
}

export function update(id: string, options: UpdateOptions): Promise<void> {
  const { severity, assign, pause, resume, reopen, notPlanned } = options;
  return writing(options, async (desk) => {
    const gap = await findGap(desk, id);
    if (notPlanned && gap.state === 'closed') throw new UserError(`${referTo(gap.id)} is already closed.`);
    const state = reopen ? 'open' : notPlanned ? 'not_planned' : undefined;
    const planned = planEdit(gap, { severity, assign, paused: resume ? false : pause, state });
    if (planned.did.length === 0)
      throw new UserError('Say what to change. "entropy gap update --help" lists the options.');
    print(renderActions(await applyUpdates(desk, [planned])));
  });
}

interface CloseOptions extends Common {
  fix: string;
  case: string;
  check?: string;
  cause?: string;
}

export function close(id: string, options: CloseOptions): Promise<void> {
  return writing(options, async (desk) => {
    const gap = await findGap(desk, id);
    const name = referTo(gap.id);
    if (gap.proved && gap.state === 'closed') {
      return answer(options, { closed: true, proof: gap.proof }, `${name} is already closed with proof.`);
    }
    const { closeGap } = await import('../jobs/gaps/proof/close.ts');
    const verdict = await withProgress((progress) => {
      progress('Running the case on the fix and on its parent');
      return closeGap(desk, gap, { ...options, case: inRepository(desk, options.case) });
    });
    if ('proof' in verdict) {
      const done = `${name} is closed: its case fails on the fix's parent and passes on the fix.`;
      return answer(options, { closed: true, ...verdict }, `${done}\n"entropy run" proposes its lesson.`);
    }
    const lines = [`${name} stays ${gap.state === 'open' ? 'open' : 'unproven'}. ${verdict.refusal}`];
    if (verdict.output)
      lines.push('', 'The check ended with:', ...verdict.output.split('\n').map((line) => `  ${line}`));
    answer(options, { closed: false, ...verdict }, lines.map(printable).join('\n'));
    process.exitCode = 1;
  });
}
