import { UserError } from '../../model/errors.ts';
import { FORM_HEADINGS } from '../../model/gaps/form.ts';
import { readGap, slaRecord, type Gap } from '../../model/gaps/gap.ts';
import { mostSevere, type GapSeverity } from '../../model/gaps/severity.ts';
import { GAP_LABEL, severityLabel, type GapRecord, type GapSource, type Ticket } from '../../model/gaps/ticket.ts';
import { showTime } from '../../model/time.ts';
import { bulletList, codeBlock, inlineCode, paragraphs } from '../../reports/markdown-text.ts';
import { applyUpdates, readGaps, type GapDesk } from './desk.ts';
import { planEdit } from './edit.ts';

export interface GapDraft {
  title: string;
  severity: GapSeverity;
  detected?: Date;
  /** These two are Markdown that is safe to post. */
  symptom?: string;
  steps?: string;
  paths: string[];
  source?: GapSource;
}

const MAX_TITLE = 256;
const MAX_TEXT = 20_000;
const MAX_PATHS = 20;

const section = (heading: string, text: string | undefined): string | undefined => text && `### ${heading}\n\n${text}`;

function howToClose(source: GapSource | undefined): string {
  if (source?.kind === 'findings')
    return 'The rule is the case. This closes when a complete scan no longer has these findings.';
  return [
    'A fix alone does not close this. It takes a test or a house rule that fails before the fix and passes after it.',
    'Merge a change with that case whose text says "Closes" and this id, or run',
    '`entropy gap close ID --fix COMMIT --case FILE --check COMMAND`.',
    ...(source?.kind === 'spread' ? ['It also closes when a complete scan no longer has the pattern.'] : []),
  ].join(' ');
}

/** The clocks that still run, each with its absolute due date. */
export function dueDates({ sla }: Gap): string[] {
  return Object.entries(sla)
    .filter(([, clock]) => clock.state === 'running')
    .map(([name, clock]) => `${name === 'fix' ? 'Fix' : 'Case'} due ${showTime(clock.due)}`);
}

export async function createGap(desk: GapDesk, draft: GapDraft): Promise<Ticket> {
  const { title, severity, source } = draft;
  const detected = (draft.detected ?? desk.now).toISOString();
  // What is read back comes before the free text, which could imitate it.
  const facts = paragraphs(
    section(FORM_HEADINGS.severity, severity),
    section(FORM_HEADINGS.detected, detected.replace('.000', '')),
    section(FORM_HEADINGS.paths, bulletList(draft.paths.slice(0, MAX_PATHS).map(inlineCode))),
  );
  const records: GapRecord[] = [{ type: 'severity', severity }];
  if (source) records.push({ type: 'source', source });
  if (source?.kind === 'commits') records.push({ type: 'fixed', at: detected });
  const blank = { id: '', title, createdAt: desk.now.toISOString(), labels: [], assignees: [], events: [] };
  const notes = [{ round: 0, records }];
  const gap = readGap({ ...blank, state: 'open', body: facts, notes }, desk.settings.gaps, desk.now);
  const body = paragraphs(
    facts,
    section('Due', bulletList(dueDates(gap))),
    section(FORM_HEADINGS.symptom, draft.symptom ?? '_No response_'),
    section(FORM_HEADINGS.steps, draft.steps),
    section('To close', howToClose(source)),
  );
  // A gap that is late from the start still has its escalation coming.
  const announced = slaRecord(gap, 'ok');
  const labels = [GAP_LABEL, severityLabel(severity)];
  return desk.tracker.create({ title, body, labels, records: [...records, announced] });
}

export interface GapReport {
  title: string;
  severity: GapSeverity;
  detected?: Date;
  /** Plain text. */
  body?: string;
  steps?: string;
  paths?: string[];
}

const plainTitle = (title: string): string =>
  title
    .normalize('NFC')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();

function quoted(text: string | undefined, what: string): string | undefined {
  if (text && text.length > MAX_TEXT) throw new UserError(`${what} is over ${MAX_TEXT} characters. Shorten it.`);
  return text?.trim() ? codeBlock(text) : undefined;
}

/** Opens a gap, unless one with this title is open: an alert that keeps firing then only raises its severity. */
export async function reportGap(desk: GapDesk, report: GapReport): Promise<{ id: string; created: boolean }> {
  const title = plainTitle(report.title);
  if (!title) throw new UserError('The title is empty. Say in a few words what failed.');
  if ([...title].length > MAX_TITLE) {
    throw new UserError(`The title is over ${MAX_TITLE} characters. Shorten it, and give the rest with --body.`);
  }
  const texts = { symptom: quoted(report.body, 'The body'), steps: quoted(report.steps, 'The text of the steps') };
  const same = (await readGaps(desk)).find(
    (gap) => gap.state === 'open' && plainTitle(gap.title).toLowerCase() === title.toLowerCase(),
  );
  if (!same) {
    const { id } = await createGap(desk, { ...report, ...texts, title, paths: report.paths ?? [] });
    return { id, created: true };
  }
  const severity = mostSevere(same.severity, report.severity);
  if (severity !== same.severity) await applyUpdates(desk, [planEdit(same, { severity })]);
  return { id: same.id, created: false };
}
