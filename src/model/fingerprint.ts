import { compareText, groupBy } from './collections.ts';
import type { Draft, Finding, Severity } from './finding.ts';
import { hashOf } from './hash.ts';

export type Identified = Pick<Finding, 'file' | 'fingerprint' | 'shape'>;

function byPlace(a: Draft, b: Draft): number {
  return (
    compareText(a.file, b.file) ||
    a.line - b.line ||
    (a.column ?? 1) - (b.column ?? 1) ||
    compareText(a.rule, b.rule) ||
    compareText(a.message, b.message)
  );
}

/** Sorts drafts by place and identifies them. Like findings in one file are told apart by their order. */
export function toFindings(drafts: readonly Draft[], severityOf: (rule: string) => Severity): Finding[] {
  const seen = new Map<string, number>();
  return drafts.toSorted(byPlace).map(({ identity, rule, file, line, column = 1, ...rest }) => {
    const shape = hashOf(rule, identity ?? rest.symbol ?? rest.message);
    const ordinal = seen.get(shape + file) ?? 0;
    seen.set(shape + file, ordinal + 1);
    const fingerprint = hashOf(shape, file, ordinal);
    return { rule, severity: severityOf(rule), file, line, column, ...rest, fingerprint, shape };
  });
}

/**
 * Pairs today's findings with earlier ones, each at most once: by fingerprint, then by shape where the earlier
 * finding's file no longer exists, which is what a rename looks like.
 */
export function matchFindings<Now extends Identified, Before extends Identified>(
  now: readonly Now[],
  before: readonly Before[],
  exists: (file: string) => boolean,
): { added: Now[]; kept: Now[]; gone: Before[] } {
  const unmatched = new Map(before.map((old) => [old.fingerprint, old]));
  const same = new Set(now.filter((finding) => unmatched.delete(finding.fingerprint)));
  const moved = groupBy(
    [...unmatched.values()].filter((old) => !exists(old.file)),
    (old) => old.shape,
  );
  for (const finding of now) {
    const old = same.has(finding) ? undefined : moved.get(finding.shape)?.pop();
    if (old && unmatched.delete(old.fingerprint)) same.add(finding);
  }
  return {
    added: now.filter((finding) => !same.has(finding)),
    kept: now.filter((finding) => same.has(finding)),
    gone: [...unmatched.values()],
  };
}
