/** Most urgent first. */
export const GAP_SEVERITIES = ['critical', 'high', 'medium', 'low'] as const;

export type GapSeverity = (typeof GAP_SEVERITIES)[number];

export const DEFAULT_SEVERITY: GapSeverity = 'medium';

/** Priorities count from P0 and incident levels from SEV1, as most teams have it. */
const SPELLINGS: [GapSeverity, RegExp][] = [
  ['critical', /^(critical|crit|blocker|urgent|highest|p0|s[01]|[01])$/],
  ['high', /^(high|major|p1|s2|2)$/],
  ['medium', /^(medium|med|moderate|normal|p2|s3|3)$/],
  ['low', /^(low|lowest|minor|trivial|p[345]|s[45]|[45])$/],
];

function wordsOf(typed: string): string[] {
  const joined = typed
    .toLowerCase()
    .replace(/\b(?:sev(?:erity)?|s)[\s:/_=-]*(\d)\b/g, 's$1')
    .replace(/\b(?:prio(?:rity)?|p)[\s:/_=-]*(\d)\b/g, 'p$1');
  return (joined.match(/[a-z\d]+/g) ?? []).filter((word) => !/^(sev|severity|prio|priority|p|s)$/.test(word));
}

function severityOfWord(word: string): GapSeverity | undefined {
  return SPELLINGS.find(([, spelling]) => spelling.test(word))?.[0];
}

/** Reads the start of an answer such as `P1`, `sev: High` or `Low (cosmetic)`. A name beside a code decides. */
export function parseSeverity(typed: string): GapSeverity | undefined {
  const [first = '', second = ''] = wordsOf(typed);
  const severity = severityOfWord(first);
  return (severity && /\d/.test(first) && severityOfWord(second)) || severity;
}

/** A label has to say nothing else: `high-contrast`, `semver: major` and `s3` are not severities. */
export function severityOfLabel(label: string): GapSeverity | undefined {
  if (/^\W*(\d|s3|major|minor)\W*$/i.test(label)) return undefined;
  return wordsOf(label).every(severityOfWord) ? parseSeverity(label) : undefined;
}

export function mostSevere(...severities: (GapSeverity | undefined)[]): GapSeverity | undefined {
  return GAP_SEVERITIES.find((severity) => severities.includes(severity));
}
