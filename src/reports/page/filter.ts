import { categoryOf } from '../../model/debt.ts';
import { NO_LAYER, type ReportData, type ReportFile, type ReportFinding } from '../html/data.ts';

type Test = (finding: ReportFinding, file: ReportFile) => boolean;

/** For each key of a filter, the test that its value makes. */
const TESTS = {
  q(query: string): Test {
    const words = query.toLowerCase().split(/\s+/);
    return ({ rule, message, fix, id }, { path }) => {
      const text = `${path} ${rule} ${message} ${fix} ${id}`.toLowerCase();
      return words.every((word) => text.includes(word));
    };
  },
  rule:
    (name: string): Test =>
    ({ rule }) =>
      rule === name || categoryOf(rule) === name,
  severity:
    (name: string): Test =>
    ({ severity }) =>
      severity === name,
  status:
    (name: string): Test =>
    ({ acceptedBy }) =>
      (acceptedBy ? 'accepted' : 'active') === name,
  path:
    (name: string): Test =>
    (_, { path }) =>
      path === name || path.startsWith(`${name}/`),
  area:
    (name: string): Test =>
    (_, { area }) =>
      area === name,
  domain:
    (name: string): Test =>
    (_, { domain }) =>
      domain === name,
  layer:
    (name: string): Test =>
    (_, { layer = NO_LAYER }) =>
      layer === name,
  workspace:
    (name: string): Test =>
    (_, { workspace }) =>
      workspace === name,
  owner:
    (name: string): Test =>
    (_, { owners }) =>
      owners.includes(name),
  finding:
    (name: string): Test =>
    ({ id }) =>
      id === name,
  pattern(name: string, { summary }: ReportData): Test {
    const members = new Set(summary?.spread.find(({ id }) => id === name)?.fingerprints);
    return ({ id }) => members.has(id);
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
