import type { VNode } from 'preact';
import { categoryOf } from '../../model/debt.ts';
import type { Score } from '../../model/score.ts';
import { dayOf } from '../../model/time.ts';
import { signed } from '../../model/trend.ts';
import { listOf } from '../../model/words.ts';
import { WITHHELD, type ScoreSummary } from '../score/summary.ts';
import { points } from '../score/words.ts';
import { usePage } from './context.ts';
import {
  Card,
  categoryColour,
  CommitLink,
  Empty,
  FilterLink,
  GradeChip,
  Meter,
  number,
  Swatch,
  Table,
} from './parts.tsx';

interface Props {
  summary: ScoreSummary;
}

const MOST_FIXES = 7;
const MOST_DIAGNOSTICS = 20;

function Dial({ score: { grade, value } }: { score: Score }): VNode {
  return (
    <div class={`dial grade-${grade}`}>
      <svg viewBox="0 0 120 120" aria-hidden="true">
        <circle cx="60" cy="60" r="53" />
        <circle cx="60" cy="60" r="53" pathLength="100" stroke-dasharray={`${value} 100`} />
      </svg>
      <b aria-label={`Grade ${grade}`}>{grade}</b>
    </div>
  );
}

function Delta({ amount, better }: { amount: number; better: 1 | -1 }): VNode {
  const direction = ['worse', 'same', 'better'][Math.sign(amount) * better + 1];
  return <span class={`chip ${direction}`}>{amount === 0 ? 'no change' : signed(amount)}</span>;
}

export function Headline({ summary: { score, change, unscored } }: Props): VNode {
  const { findings, withheld } = usePage().data;
  return (
    <section class="card headline" aria-label="Score">
      <div class="standing">
        <Dial score={score} />
        <div>
          <p class="value">
            {score.value.toFixed(1)} <small class="muted">/ 100</small>
          </p>
          {change && (
            <p class="note">
              <Delta amount={change.value} better={1} /> since <CommitLink commit={change.since.commit} />
              <br />
              {[dayOf(change.since.date), change.caveat].filter(Boolean).join(' · ')}
            </p>
          )}
        </div>
      </div>
      <dl class="figures">
        <div>
          <dt>Debt</dt>
          <dd>
            {number(score.debt)} {change && change.debt !== 0 && <Delta amount={change.debt} better={-1} />}
          </dd>
        </div>
        <div>
          <dt>Accepted debt</dt>
          <dd>{number(score.acceptedDebt)}</dd>
        </div>
        <div>
          <dt>Findings</dt>
          <dd>{number(findings.length + withheld)}</dd>
        </div>
      </dl>
      {unscored.map(({ heading, names }) => (
        <p class="note">
          {heading}: {listOf(names)}
        </p>
      ))}
    </section>
  );
}

export function Fixes({ summary: { rules } }: Props): VNode {
  return (
    <Card title="Fixes that gain most" note="The least that clearing each rule adds to the score.">
      {rules.length === 0 ? (
        <Empty>Nothing to fix here.</Empty>
      ) : (
        <Table head={['Rule', 'Findings', 'Debt', 'Gain']}>
          {rules.slice(0, MOST_FIXES).map(({ rule, findings, debt, gain }) => (
            <tr>
              <th scope="row">
                <FilterLink to={{ rule }}>{rule}</FilterLink>
              </th>
              <td>{number(findings)}</td>
              <td>{number(debt)}</td>
              <td>
                <Meter share={gain / rules[0]!.gain} colour={categoryColour(categoryOf(rule))} />
                <b class="amount">+{points(gain)}</b>
              </td>
            </tr>
          ))}
        </Table>
      )}
    </Card>
  );
}

export function Categories({ summary: { categories } }: Props): VNode {
  return (
    <Card title="Points lost" note="Every lost point belongs to a finding. A category is scored as if alone.">
      {categories.length === 0 ? (
        <Empty>No points lost.</Empty>
      ) : (
        <Table head={['Category', 'Score', 'Debt', 'Lost']}>
          {categories.map((category) => (
            <tr>
              <th scope="row">
                <Swatch category={category.name} />{' '}
                {category.name === WITHHELD ? (
                  WITHHELD
                ) : (
                  <FilterLink to={{ rule: category.name }}>{category.name}</FilterLink>
                )}
              </th>
              <td>
                <GradeChip score={category} />
              </td>
              <td>{number(category.debt)}</td>
              <td>
                <b>{points(category.lost)}</b>
              </td>
            </tr>
          ))}
        </Table>
      )}
    </Card>
  );
}

export function Incomplete(): VNode {
  const { blocking } = usePage().data;
  return (
    <Card title="No score: the scan is incomplete" note="Findings may be missing. Mend these, then report again.">
      <ul>
        {blocking.slice(0, MOST_DIAGNOSTICS).map(({ file, message }) => (
          <li>
            {file && <code>{file}</code>} {message}
          </li>
        ))}
        {blocking.length > MOST_DIAGNOSTICS && <li>and {blocking.length - MOST_DIAGNOSTICS} more</li>}
      </ul>
    </Card>
  );
}
