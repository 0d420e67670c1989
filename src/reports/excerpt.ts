import { isPublishable, type Finding, type Place } from '../model/finding.ts';
import { clip } from '../model/words.ts';

export interface ExcerptLine {
  number: number;
  text: string;
  /** Part of the place itself, not of the lines around it. */
  marked: boolean;
  /** The line may hold a secret, so `text` only says so. */
  hidden: boolean;
}

export interface ExcerptOptions {
  /** Lines to show on either side. */
  around?: number;
  /** The most lines of a long place to show. */
  most?: number;
}

const MAX_WIDTH = 160;

/**
 * Wider than `exposure/secret`, which may be switched off or, in `lint`, silent about old lines. Hiding a harmless
 * line costs little.
 */
const MAY_BE_SECRET = [
  /(?:pass(?:word|wd|phrase)?|pwd|secret|token|credential|auth(?:orization)?|key)s?["'`\]]?\s{0,9}(?::\s?string\s?)?(?:[:=,]|\?\?|\|\|)={0,2}\s{0,9}["'`](?![^"'`]{0,200}\$\{)[^"'`]{6}/i,
  /^\s{0,9}(?:export )?[\w.-]{0,60}(?:password|passwd|secret|token|_key)\w{0,30}\s?(?:=|: )[^\s(),;]{6,}$/i,
  /:\/\/[^\s/@:]{0,200}:[^\s/@]{1,200}@/,
  /PRIVATE KEY|\b(?:AKIA|ASIA)[A-Z0-9]{16}|\b(?:gh[pousr]|npm|[sr]k_live|github_pat)_\w{16}|\b(?:sk|glpat|xox.)-[\w-]{16}/,
  /(?:\/home\/|\/Users\/|\\Users\\)[\w\\]/,
];

/** Keys and tokens are long runs in which digits and letters keep alternating; names are not. */
function looksRandom(line: string): boolean {
  const runs = line.match(/[\w+/=-]{20,}/g) ?? [];
  return runs.some((run) => (run.match(/\d[a-z]|[a-z]\d/gi) ?? []).length >= 3 || /^[A-Za-z\d+/=]{60,}$/.test(run));
}

function mayBeSecret(line: string): boolean {
  return looksRandom(line) || MAY_BE_SECRET.some((pattern) => pattern.test(line));
}

/**
 * The lines of `source` at a place. Every excerpt that we show comes from here, because it hides each line that has
 * an `exposure/` finding among `findings` (pass accepted ones too) or that looks as if it holds a credential.
 */
export function codeExcerpt(
  source: string,
  place: Place,
  findings: readonly Finding[],
  { around = 1, most = 4 }: ExcerptOptions = {},
): ExcerptLine[] {
  const exposed = findings.filter((finding) => !isPublishable(finding) && finding.file === place.file);
  const lastMarked = Math.min(place.endLine ?? place.line, place.line + most - 1);
  const first = Math.max(1, place.line - around);
  const lines = source
    .replace(/^\uFEFF/, '')
    .replace(/\r?\n$/, '')
    .split(/\r?\n/, lastMarked + around);
  return lines.slice(first - 1).map((line, index) => {
    const number = first + index;
    // Reading past the cut catches a secret that begins just before it.
    const hidden =
      exposed.some((finding) => number >= finding.line && number <= (finding.endLine ?? finding.line)) ||
      mayBeSecret(line.slice(0, 3 * MAX_WIDTH));

    const text = hidden ? '(hidden: this line may hold a secret)' : clip(line, MAX_WIDTH);
    return { number, text, marked: number >= place.line && number <= lastMarked, hidden };
  });
}
