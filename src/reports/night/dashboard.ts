import { groupBy } from '../../model/collections.ts';
import type { GapView } from '../../model/gaps/gap.ts';
import { standingOf } from '../../model/gaps/summary.ts';
import { referTo } from '../../model/gaps/tracker.ts';
import type { NightReport, PullReport, WaitingReport } from '../../model/night.ts';
import { pausedKinds, REFUSALS_TO_PAUSE, resumeBox, retryBox, type PullRecord } from '../../model/pull-records.ts';
import { bulletList, escapeMarkdown, inlineCode, paragraphs } from '../markdown-text.ts';
import { shortCommit } from '../../model/words.ts';

const MAX_WAITING_FOR_A_REASON = 5;
const MAX_REASONS = 15;
const MAX_DECLINED = 150;
const MAX_GAPS = 20;

const BOX = /^\s*[-*] \[x\] <!-- ([\w-]+) -->/gim;

/** The ids of the boxes that are ticked in a dashboard's body. */
export function tickedBoxes(body: string): Set<string> {
  return new Set([...body.matchAll(BOX)].map(([, id]) => id!));
}

export interface DashboardInput extends Pick<NightReport, 'commit' | 'score' | 'pulls' | 'waiting' | 'gaps'> {
  records: readonly PullRecord[];
  /** Ticks that no run has acted on yet. */
  ticked: ReadonlySet<string>;
  /** Where the state branch's files are shown. */
  stateUrl: string;
}

function section(heading: string, list: string, lead?: string): string | false {
  return list !== '' && paragraphs(`## ${heading}`, lead, list);
}

function scoreLine({ score, commit, stateUrl }: DashboardInput): string {
  const at = inlineCode(shortCommit(commit));
  if (!score) return `**No score.** The scan of ${at} is incomplete. Run \`entropy scan\` to see why.`;
  const standing = `**${score.grade}, ${score.value.toFixed(1)} of 100** at ${at}, with a debt of ${score.debt}.`;
  return `${standing} [Where the debt is](${stateUrl}/QUALITY_SCORE.md)`;
}

function pullItem({ number, action }: PullReport): string {
  return `#${number}${action === 'taken-over' ? ' (a person has taken it over)' : ''}`;
}

function waitingItem([reason, changes]: [string, WaitingReport[]]): string {
  const titles = changes.map(({ title }) => escapeMarkdown(title));
  return `${escapeMarkdown(reason)}\n${bulletList(titles, MAX_WAITING_FOR_A_REASON).replace(/^/gm, '  ')}`;
}

const gapItem = ({ id, severity, title }: GapView): string => `${referTo(id)} (${severity}) ${escapeMarkdown(title)}`;

/** It holds no clock time, so a night on which nothing changed gives the same text. */
export function renderDashboard(input: DashboardInput): string {
  const { records, ticked, waiting, gaps } = input;
  const box = (id: string, text: string): string => `[${ticked.has(id) ? 'x' : ' '}] <!-- ${id} --> ${text}`;
  const open = input.pulls.filter(({ action }) => action !== 'withdrawn' && action !== 'merged');
  const breached = gaps?.gaps.filter((gap) => gap.state === 'open' && standingOf(gap) === 'breached') ?? [];
  const paused = pausedKinds(records).map((kind) => box(resumeBox(kind), `Resume ${inlineCode(kind)}`));
  const declined = records
    .filter(({ outcome }) => outcome === 'declined')
    .map((record) => box(retryBox(record), `${escapeMarkdown(record.title)} (#${record.number})`));
  return paragraphs(
    scoreLine(input),
    section('Breached gaps', bulletList(breached.map(gapItem), MAX_GAPS)),
    section('Open', bulletList(open.toSorted((a, b) => a.number - b.number).map(pullItem))),
    section('Waiting', bulletList([...groupBy(waiting, ({ reason }) => reason)].map(waitingItem), MAX_REASONS)),
    section('Paused', bulletList(paused), `After ${REFUSALS_TO_PAUSE} refusals in a row. Tick a box to resume.`),
    section('Declined', bulletList(declined.reverse(), MAX_DECLINED), 'Tick a box, and the next run tries it again.'),
    'entropy rewrites this issue on each run.',
  );
}
