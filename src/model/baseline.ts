import { compareText } from './collections.ts';
import { UserError, writtenByNewer } from './errors.ts';
import { isPublishable } from './finding.ts';
import { hashOf } from './hash.ts';
import { isGroup, type KnownFinding } from './known-findings.ts';

export const BASELINE_FILE = 'entropy-baseline.json';

const VERSION = 1;
const PRIVATE = 'private';

/** The baseline is committed, so it must not say where a secret is. */
export function toEntry(finding: KnownFinding): KnownFinding {
  const { rule, file, symbol, fingerprint, shape } = finding;
  if (!isPublishable(finding)) return { file: hashOf(file), rule: PRIVATE, fingerprint, shape };
  const members = finding.related?.map((place) => ({ file: place.file, symbol: place.symbol }));
  return { file, rule, symbol, fingerprint, shape, related: isGroup(finding) ? members : undefined };
}

/** Gives private entries their paths back, where the path is among `files`. */
export function withPaths(entries: readonly KnownFinding[], files: Iterable<string>): KnownFinding[] {
  if (!entries.some(({ rule }) => rule === PRIVATE)) return [...entries];
  const paths = new Map([...files].map((file) => [hashOf(file), file]));
  return entries.map((entry) => {
    const file = entry.rule === PRIVATE ? paths.get(entry.file) : undefined;
    return file ? { ...entry, file, rule: 'exposure/' } : entry;
  });
}

/** Sorted, one entry a line and with no line numbers, so that its diffs are short and branches merge. */
export function baselineText(findings: readonly KnownFinding[]): string {
  const lines = findings.map((finding) => `\n    ${JSON.stringify(toEntry(finding))}`).toSorted(compareText);
  return `{\n  "version": ${VERSION},\n  "findings": [${lines.join(',')}${lines.length > 0 ? '\n  ' : ''}]\n}\n`;
}

/** Checked without the schema library, which takes longer to load than a lint may. */
function isEntry(value: unknown): value is KnownFinding {
  const { rule, file, fingerprint, shape, related = [] } = Object(value) as Record<string, unknown>;
  const files = Array.isArray(related) ? related.map((place) => Object(place).file) : [undefined];
  return [rule, file, fingerprint, shape, ...files].every((field) => typeof field === 'string');
}

export class DamagedBaseline extends UserError {}

export function parseBaseline(text: string): KnownFinding[] {
  const damaged = (cause: string): Error =>
    new DamagedBaseline(`${BASELINE_FILE} ${cause}. Restore it from git, or write it afresh with "entropy baseline".`);
  if (/^<{7} /m.test(text)) throw damaged('has a merge conflict');
  let stored: { version?: unknown; findings?: unknown };
  try {
    // Deleting the last entry by hand leaves a comma behind.
    stored = Object(JSON.parse(text.replace(/,(?=\s*\]\s*\}\s*$)/, '')));
  } catch {
    throw damaged('is not valid JSON in UTF-8');
  }
  if (Number(stored.version) > VERSION) throw writtenByNewer(BASELINE_FILE);
  const { version, findings } = stored;
  if (version !== VERSION || !Array.isArray(findings) || !findings.every(isEntry)) throw damaged('is damaged');
  return findings;
}
