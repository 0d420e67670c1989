import type { ChangeKind } from '../../model/change.ts';
import type { Finding } from '../../model/finding.ts';
import { count, listOf } from '../../model/words.ts';
import { nameOf } from '../../workspace/paths.ts';

interface Wording {
  /** `few` names the findings when there are only a few. */
  title(few: string | undefined, total: number, findings: readonly Finding[]): string;
  why: string;
}

function architectureTitle(findings: readonly Finding[]): string {
  const are = (rule: string): boolean => findings.every((finding) => finding.rule === rule);
  if (are('layers/cycle'))
    return findings.length > 1 ? `Break ${findings.length} import cycles` : 'Break the import cycle';
  if (are('layers/direction')) return 'Move shared types to a lower layer';
  return are('layers/cross-domain')
    ? "Import through other domains' index files"
    : 'Bring imports in line with the architecture';
}

const WORDING: Record<ChangeKind, Wording> = {
  'dead-code': {
    title: (few) => (few ? `Remove the unused ${few}` : 'Remove dead code'),
    why: 'Nothing that runs reaches this code. Left in place, it is still read, maintained and copied as an example.',
  },
  exports: {
    title: (few, total) => `Stop exporting ${few ?? count(total, 'unused name')}`,
    why: 'No other file takes these names. Without the export, readers and tools can see that they are private.',
  },
  dependencies: {
    title: (few, total) => `Remove ${few ?? count(total, 'package')} from the dependencies`,
    why: 'Nothing imports, runs or names these packages, yet each is installed, audited and updated.',
  },
  duplicates: {
    title: (few, total) => `Merge the copies of ${few ?? count(total, 'function')}`,
    why: 'The copies are the same code, and every name in them means the same thing. With one, a fix is made once.',
  },
  architecture: {
    title: (_few, _total, findings) => architectureTitle(findings),
    why: 'These imports break the layer order or a domain boundary, or close a cycle. What runs stays the same.',
  },
  'pass-throughs': {
    title: (few, total) => `Inline ${few ?? count(total, 'pass-through function')}`,
    why: 'These functions only forward their parameters. Calling their targets saves every reader a step.',
  },
  reexports: {
    title: () => 'Shorten re-export chains',
    why: 'These names pass through several files that add nothing. They now come from where they are declared.',
  },
  'doc-links': {
    title: () => 'Repair links to renamed files',
    why: 'These documents point at paths that no longer exist, and git shows where each one went.',
  },
  'rule-fixes': {
    title: (_few, _total, findings) => `Fix ${listOf([...new Set(findings.map(({ rule }) => rule))], 2)}`,
    why: 'Each of these rules states its own fix, which is applied as written.',
  },
};

const MAX_NAMES = 3;

export function titleOf(kind: ChangeKind, area: string, findings: readonly Finding[]): string {
  const names = [...new Set(findings.map(({ symbol, file }) => symbol ?? nameOf(file)))];
  const isShort = names.length === 1 || (names.length <= MAX_NAMES && names.join().length <= 50);
  const few = isShort && !names.includes('default') ? listOf(names) : undefined;
  const title = WORDING[kind].title(few, names.length, findings);
  const [file, other] = new Set(findings.map((finding) => finding.file));
  const place = file && !other && kind !== 'dependencies' && !title.includes(nameOf(file)) ? file : area;
  return place ? `${title} in ${place}` : title;
}

export const whyOf = (kind: ChangeKind): string => WORDING[kind].why;
