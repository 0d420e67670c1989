import { categoryOf } from '../../model/debt.ts';
import { NO_LAYER, type ReportData, type ReportFile, type ReportFinding } from '../html/data.ts';

type Test = (finding: ReportFinding, file: ReportFile) => boolean;

type Values = (finding: ReportFinding, file: ReportFile) => (string | undefined)[];

/** Keeps the findings that have the chosen value among these. */
function among(valuesOf: Values): (chosen: string) => Test {
  return (chosen) => (finding, file) => valuesOf(finding, file).includes(chosen);
}

/** For each key of a filter, the test that its value makes. */
const TESTS = {
  finding: among(({ id }) => [id]),
  rule: among(({ rule }) => [rule, categoryOf(rule)]),
  severity: among(({ severity }) => [severity]),
  status: among(({ acceptedBy }) => [acceptedBy ? 'accepted' : 'active']),
  area: among((_, { area }) => [area]),
  domain: among((_, { domain }) => [domain]),
  layer: among((_, { layer = NO_LAYER }) => [layer]),
  workspace: among((_, { workspace }) => [workspace]),
  owner: among((_, { owners }) => owners),
  path(chosen: string): Test {
    return (_, { path }) => `${path}/`.startsWith(`${chosen}/`);
  },
  pattern(chosen: string, { summary }: ReportData): Test {
    const members = new Set(summary?.spread.find(({ id }) => id === chosen)?.fingerprints);
    return ({ id }) => members.has(id);
  },
  q(query: string): Test {
    const words = query.toLowerCase().split(/\s+/);
    return ({ rule, message, fix, id }, { path }) => {
      const text = `${path} ${rule} ${message} ${fix} ${id}`.toLowerCase();
      return words.every((word) => text.includes(word));
    };
  },
};

export type FilterKey = keyof typeof TESTS;

export type Filter = Partial<Record<FilterKey, string>>;

export function entriesOf(filter: Filter): [FilterKey, string][] {
  return Object.entries(filter).filter(([key, value]) => value && Object.hasOwn(TESTS, key)) as [FilterKey, string][];
}

export function applyFilter(data: ReportData, filter: Filter): ReportFinding[] {
  const tests = entriesOf(filter).map(([key, value]) => TESTS[key](value, data));
  return data.findings.filter((finding) => tests.every((test) => test(finding, data.files[finding.file]!)));
}

/** A filter lives in the address, so that any view can be linked to and the back button undoes it. */
export function toHash(filter: Filter): string {
  return `#findings?${new URLSearchParams(entriesOf(filter))}`;
}

export function fromHash(hash: string): Filter | undefined {
  const [section, query] = hash.split('?');
  return section === '#findings' && query !== undefined ? Object.fromEntries(new URLSearchParams(query)) : undefined;
}
