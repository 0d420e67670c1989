import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { compareText, groupBy, sum } from '../../model/collections.ts';
import { categoryOf } from '../../model/debt.ts';
import { count } from '../../model/words.ts';
import type { ReportFinding } from '../html/data.ts';
import { usePage } from './context.ts';
import { applyFilter, entriesOf, fromHash, toHash, type Filter, type FilterKey } from './filter.ts';
import { FindingRow } from './finding.tsx';
import { Card, Empty, number } from './parts.tsx';

const PAGE = 25;
const HAS_CONTROL: FilterKey[] = ['q', 'rule', 'severity', 'status'];

type Choice = [value: string, label: string];

/** Links elsewhere on the page change the address, and bring the reader here. */
function useFilter(): [Filter, (filter: Filter) => void] {
  const [filter, setFilter] = useState<Filter>({});
  useEffect(() => {
    const follow = (): void => {
      const linked = fromHash(location.hash);
      if (!linked) return;
      setFilter(linked);
      // Once the shorter or longer list is laid out.
      requestAnimationFrame(() => {
        const card = document.querySelector<HTMLElement>('#findings');
        card?.focus({ preventScroll: true });
        card?.scrollIntoView();
      });
    };
    // Unlike hashchange, this also fires for a link to the address that is already showing.
    addEventListener('popstate', follow);
    addEventListener('hashchange', follow);
    follow();
  }, []);
  const change = (next: Filter): void => {
    setFilter(next);
    history.replaceState(null, '', toHash(next));
  };
  return [filter, change];
}

function ruleChoices(findings: readonly ReportFinding[]): Choice[] {
  const groups = [...groupBy(findings, ({ rule }) => categoryOf(rule)), ...groupBy(findings, ({ rule }) => rule)];
  return groups
    .sort(([a], [b]) => compareText(a, b))
    .map(([name, { length }]) => [name, `${name.includes('/') ? name : `${name}/*`} (${number(length)})`]);
}

function Controls({ filter, onChange }: { filter: Filter; onChange(filter: Filter): void }): VNode {
  const { findings } = usePage().data;
  const rules = useMemo(() => ruleChoices(findings), [findings]);
  const set = (key: FilterKey, value: string): void => onChange({ ...filter, [key]: value });
  const select = (key: FilterKey, choices: Choice[]): VNode => (
    <select aria-label={key} value={filter[key] ?? ''} onChange={(event) => set(key, event.currentTarget.value)}>
      <option value="">Any {key}</option>
      {choices.map(([value, label]) => (
        <option value={value}>{label}</option>
      ))}
    </select>
  );
  const plain = (...values: string[]): Choice[] => values.map((value) => [value, value]);
  return (
    <div class="toolbar" role="search">
      <input
        type="search"
        aria-label="Search findings"
        placeholder="Search files, rules and messages"
        value={filter.q ?? ''}
        onInput={(event) => set('q', event.currentTarget.value)}
      />
      {select('rule', rules)}
      {select('severity', plain('error', 'warning', 'info'))}
      {select('status', plain('active', 'accepted'))}
      {entriesOf(filter)
        .filter(([key]) => !HAS_CONTROL.includes(key))
        .map(([key, value]) => (
          <button type="button" class="token" aria-label={`Remove ${key}: ${value}`} onClick={() => set(key, '')}>
            {key}: {value} ×
          </button>
        ))}
    </div>
  );
}

function List({ findings }: { findings: ReportFinding[] }): VNode {
  const [shown, setShown] = useState(PAGE);
  if (findings.length === 0) return <Empty>No findings match.</Empty>;
  return (
    <div>
      {findings.slice(0, shown).map((finding) => (
        <FindingRow key={finding.id} finding={finding} alone={findings.length === 1} />
      ))}
      {findings.length > shown && (
        <button type="button" class="more" onClick={() => setShown(shown + 4 * PAGE)}>
          Show more ({number(findings.length - shown)} left)
        </button>
      )}
    </div>
  );
}

export function Findings(): VNode {
  const { data } = usePage();
  const [filter, setFilter] = useFilter();
  const matches = useMemo(() => applyFilter(data, filter), [data, filter]);
  const debt = sum(matches.map((finding) => finding.debt));
  const note = (
    <>
      <span role="status">
        {number(matches.length)} of {number(data.findings.length)}, with a debt of {number(debt)}.
      </span>{' '}
      The most debt comes first.
      {data.withheld > 0 &&
        ` Withheld: ${count(data.withheld, 'finding')} that must not be published. Run "entropy scan" on your machine.`}
    </>
  );
  return (
    <Card title="Findings" id="findings" note={note}>
      <Controls filter={filter} onChange={setFilter} />
      <List key={toHash(filter)} findings={matches} />
    </Card>
  );
}
