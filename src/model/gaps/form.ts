import { parseSeverity, severityOfLabel, type GapSeverity } from './severity.ts';

/** The headings of the issue form. The gaps that we open use them too, so one reader serves all. */
export const FORM_HEADINGS = {
  symptom: 'What failed that no check caught',
  severity: 'Severity',
  detected: 'Detected',
  steps: 'Steps to reproduce',
  paths: 'Paths',
  cause: 'Cause',
} as const;

type Field = keyof typeof FORM_HEADINGS;

export interface GapForm {
  symptom?: string;
  severity?: GapSeverity;
  detected?: string;
  steps?: string;
  paths: string[];
  cause?: string;
}

const FIELD_NAMES: [Field, RegExp][] = [
  ['symptom', /^(what (failed|happened|broke|went wrong).*|symptoms?|description|summary)$/],
  ['severity', /^(sev|severity|prio|priority)$/],
  ['detected', /^((date |first )?(detected|noticed|seen)( at| on)?|detection (date|time))$/],
  ['steps', /^((steps|how) to repro(duce)?|to reproduce|repro(duction|duce)?( steps)?|steps)$/],
  ['paths', /^(affected )?(paths?|files?)$/],
  ['cause', /^(root )?cause$/],
];

const EMPTY = /^[_*`]*(no response|none|n\/?a|tbd|todo|unknown|[-?.]*)[_*`.]*$/i;

const MAX_PATHS = 50;

function fieldNamed(name: string): Field | undefined {
  const plain = name.replace(/[*_:?#]|\(optional\)/gi, '').trim();
  return FIELD_NAMES.find(([, names]) => names.test(plain.toLowerCase()))?.[0];
}

/** A heading or a `Name: value` line begins a field. Any other heading only ends one. */
function fieldStart(line: string): { field: Field | undefined; value: string } | undefined {
  const [, mark, name = '', value = ''] = /^(#{1,6} |[-*] )?([^:=]{1,60})(?:[:=][*_]*(.*))?$/.exec(line) ?? [];
  const field = fieldNamed(name);
  if (mark?.startsWith('#')) return { field, value };
  return field && /[:=]|^\*\*/.test(line) ? { field, value } : undefined;
}

/** Text before the first field stands in for the symptom. */
function readFields(body: string): Partial<Record<Field | 'lead', string>> {
  const lines: Partial<Record<Field | 'lead', string[]>> = { lead: [] };
  let current = lines.lead!;
  let fence: string | undefined;
  for (const line of body.replace(/<!--[^]*?(-->|$)/g, '').split(/\r\n?|\n/)) {
    const ticks = /^\s*(`{3,}|~{3,})/.exec(line)?.[1];
    if (ticks && (!fence || ticks.startsWith(fence))) fence = fence ? undefined : ticks;
    const start = fence ? undefined : fieldStart(line.trim());
    if (start) current = start.field ? (lines[start.field] ??= []) : [];
    if (!ticks) current.push(start ? start.value : line);
  }
  const texts = Object.entries(lines).map(([field, text]) => [field, text.join('\n').trim()] as const);
  return Object.fromEntries(texts.filter(([, text]) => !EMPTY.test(text)));
}

/** Paths in a list, in code spans or as GitHub links, without any line number. */
function pathsIn(text: string): string[] {
  const words = [...text.matchAll(/`([^`\n]+)`|[^\s,;`()<>"']+/g)].map(([word, quoted]) => quoted ?? word);
  const paths = words.slice(0, 10_000).map((word) =>
    word
      .slice(0, 500)
      .trim()
      .replace(/^https?:\/\/\S+?\/(blob|tree)\/[^/]+\//, '')
      .replaceAll('\\', '/')
      .replace(/^\.?\/|(:\d+|#L\d+).*|[.:]$/g, ''),
  );
  return [...new Set(paths.filter((path) => /\w[./]/.test(path) && !path.includes('://')))].slice(0, MAX_PATHS);
}

/** The ticked line of a list of checkboxes, or else the first line. */
function answerIn(text = ''): string {
  if (/^[-*] \[[ x]\]/i.test(text)) return /^[-*] \[x\](.*)/im.exec(text)?.[1] ?? '';
  return text.split('\n', 1)[0]!;
}

/** Reads an issue made by the form, or typed by hand. */
export function parseForm(title: string, body: string): GapForm {
  const fields = readFields(body);
  const titleTag = /^\s*(?:[[(]([^\])]+)[\])]|([^:]+):)/.exec(title);
  return {
    symptom: fields.symptom ?? fields.lead,
    severity: parseSeverity(answerIn(fields.severity)) ?? severityOfLabel(titleTag?.[1] ?? titleTag?.[2] ?? ''),
    detected: answerIn(fields.detected) || undefined,
    steps: fields.steps,
    paths: pathsIn(fields.paths ?? body).filter((path) => fields.paths !== undefined || /\/.*\.\w+$/.test(path)),
    cause: fields.cause,
  };
}
