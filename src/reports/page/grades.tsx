import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Score } from '../../model/score.ts';
import type { Grid } from '../html/data.ts';
import type { ScoreSummary } from '../score/summary.ts';
import { toHash, type Filter } from './filter.ts';
import { Card, Empty, FilterLink, GradeChip, Meter, number, Table } from './parts.tsx';

function Cell({ score, to }: { score: Score | null; to: Filter }): VNode {
  if (!score) return <td class="blank" aria-label="No code" />;
  const label = `${Object.values(to).join(', ')}: grade ${score.grade}, score ${score.value}, debt ${score.debt}`;
  const grade = score.debt === 0 ? 'clean' : `grade-${score.grade}`;
  return (
    <td>
      <a class={`cell ${grade}`} href={toHash(to)} title={label} aria-label={label}>
        <b>{score.grade}</b>
        <small>{number(score.debt)}</small>
      </a>
    </td>
  );
}

export function GradeGrid({ grid: { rowKind, columnKind, columns, rows, omittedRows } }: { grid: Grid }): VNode {
  const key = columnKind === 'layer' ? 'layer' : 'rule';
  const note = `Each cell gives a grade and its debt.${omittedRows > 0 ? ` ${omittedRows} more rows have less debt.` : ''}`;
  return (
    <Card title={`Grades by ${rowKind.toLowerCase()} and ${columnKind}`} note={note}>
      <div class="grid">
        <Table head={[rowKind, ...columns, 'all']}>
          {rows.map(({ name, total, cells }) => (
            <tr>
              <th scope="row">{name}</th>
              {cells.map((score, index) => (
                <Cell score={score} to={{ area: name, [key]: columns[index] }} />
              ))}
              <Cell score={total} to={{ area: name }} />
            </tr>
          ))}
        </Table>
      </div>
    </Card>
  );
}

const SCOPES = [
  { key: 'domain', field: 'domains', name: 'Domain' },
  { key: 'layer', field: 'layers', name: 'Layer' },
  { key: 'workspace', field: 'workspaces', name: 'Workspace' },
  { key: 'owner', field: 'owners', name: 'Owner' },
] as const;

export function Scopes({ summary: { score } }: { summary: ScoreSummary }): VNode {
  const present = SCOPES.filter(({ field }) => score[field].length > 0);
  const [chosen, choose] = useState(present[0]);
  return (
    <Card title="Score by part" note="Each part is scored by its own debt and its own size.">
      <div class="toolbar">
        {present.map((scope) => (
          <button type="button" aria-pressed={scope === chosen} onClick={() => choose(scope)}>
            {scope.name}s
          </button>
        ))}
      </div>
      {chosen ? (
        <div class="tall">
          <Table head={[chosen.name, 'Score', 'Debt']}>
            {score[chosen.field].map((part, _, [worst]) => (
              <tr>
                <th scope="row">
                  <FilterLink to={{ [chosen.key]: part.name }}>{part.name === '.' ? '(root)' : part.name}</FilterLink>
                </th>
                <td>
                  <GradeChip score={part} />
                </td>
                <td>
                  <Meter share={part.debt / (worst!.debt || 1)} />
                  <span class="amount">{number(part.debt)}</span>
                </td>
              </tr>
            ))}
          </Table>
        </div>
      ) : (
        <Empty>There are no domains, layers, workspaces or code owners.</Empty>
      )}
    </Card>
  );
}
