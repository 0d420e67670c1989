import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Score } from '../../model/score.ts';
import type { Grid } from '../html/data.ts';
import type { ScoreSummary } from '../score/summary.ts';
import { toHash, type Filter } from './filter.ts';
import { Card, FilterLink, GradeChip, Meter, number, Table } from './parts.tsx';

/** The tint deepens with the cell's share of `most`, so that cells of one grade still differ. */
function Cell({ score, most, to }: { score: Score | null; most: number; to: Filter }): VNode {
  if (!score) return <td class="blank" aria-label="No code" />;
  const label = `${Object.values(to).join(', ')}: grade ${score.grade}, score ${score.value}, debt ${score.debt}`;
  const grade = score.debt === 0 ? 'clean' : `grade-${score.grade}`;
  return (
    <td>
      <a
        class={`cell ${grade}`}
        style={{ '--share': Math.sqrt(score.debt / most) }}
        href={toHash(to)}
        title={label}
        aria-label={label}
      >
        <b>{score.grade}</b>
        <small>{number(score.debt)}</small>
      </a>
    </td>
  );
}

export function GradeGrid({ grid: { rowKind, columnKind, columns, rows, omittedRows } }: { grid: Grid }): VNode {
  const key = columnKind === 'layer' ? 'layer' : 'rule';
  const most = Math.max(1, ...rows.map(({ total }) => total.debt));
  const note = `Each cell gives a grade and its debt.${omittedRows > 0 ? ` ${omittedRows} more rows have less debt.` : ''}`;
  return (
    <Card title={`Grades by ${rowKind.toLowerCase()} and ${columnKind}`} note={note}>
      <div class="grid" style={{ '--columns': columns.length + 1 }}>
        <Table head={[rowKind, 'all', ...columns]}>
          {rows.map(({ name, total, cells }) => (
            <tr>
              <th scope="row">{name}</th>
              <Cell score={total} most={most} to={{ area: name }} />
              {cells.map((score, index) => (
                <Cell score={score} most={most} to={{ area: name, [key]: columns[index] }} />
              ))}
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

export function Scopes({ summary: { score } }: { summary: ScoreSummary }): VNode | null {
  // A single workspace would only repeat the headline.
  const present = SCOPES.filter(({ field }) => score[field].length > Number(field === 'workspaces'));
  const [chosen, choose] = useState(present[0]);
  if (!chosen) return null;
  return (
    <Card title="Score by part" note="Each part is scored by its own debt and its own size.">
      <div class="toolbar">
        {present.map((scope) => (
          <button type="button" aria-pressed={scope === chosen} onClick={() => choose(scope)}>
            {scope.name}s
          </button>
        ))}
      </div>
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
    </Card>
  );
}
