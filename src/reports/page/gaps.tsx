import type { VNode } from 'preact';
import type { Clock } from '../../model/gaps/clock.ts';
import type { ClockFigures, GapSummary } from '../../model/gaps/summary.ts';
import { showTime } from '../../model/time.ts';
import { Card, Empty, OutsideLink, Table } from './parts.tsx';

const TONES = { breached: 'worse', 'at-risk': 'grade-C', ok: 'same', met: 'better' };
const MOST_GAPS = 100;

function Due({ clock: { status, state, due } }: { clock: Clock }): VNode {
  return (
    <td>
      {state === 'running' && <span class="muted">{showTime(due)} </span>}
      <span class={`chip ${TONES[status]}`}>{status.replace('-', ' ')}</span>
    </td>
  );
}

function Figure({ name, value, note }: { name: string; value: number | string; note?: string }): VNode {
  return (
    <div>
      <dt>{name}</dt>
      <dd>
        {value} {note && <small class="muted">{note}</small>}
      </dd>
    </div>
  );
}

function Attainment({ name, figures }: { name: string; figures: ClockFigures }): VNode {
  const { attainment, medianDays, p90Days } = figures;
  const times = medianDays === null ? undefined : `median ${medianDays.toFixed(1)} d, p90 ${p90Days?.toFixed(1)} d`;
  return <Figure name={name} value={attainment === null ? '–' : `${Math.round(attainment * 100)}%`} note={times} />;
}

export function Gaps({ summary: { gaps, open, atRisk, breached, figures } }: { summary: GapSummary }): VNode {
  const note = 'Faults that the checks let through. Each needs a fix, and a test or rule that would have caught it.';
  if (gaps.length === 0) {
    return (
      <Card title="Harness gaps" id="gaps" note={note}>
        <Empty>
          None on record. File one with <code>entropy gap open</code>. For gaps kept as issues, report with{' '}
          <code>--github</code>.
        </Empty>
      </Card>
    );
  }
  return (
    <Card title="Harness gaps" id="gaps" note={note}>
      <dl class="figures">
        <Figure name="Open" value={open} />
        <Figure name="At risk" value={atRisk} />
        <Figure name="Breached" value={breached} />
        <Attainment name="Fixed in time" figures={figures.fix} />
        <Attainment name="Case in time" figures={figures.case} />
      </dl>
      <div class="tall">
        <Table head={['Gap', 'Severity', 'State', 'Fix', 'Case']}>
          {gaps.slice(0, MOST_GAPS).map(({ id, url, title, severity, state, paused, sla }) => (
            <tr>
              <th scope="row">
                <OutsideLink url={url}>
                  <span class="muted">{id}</span> {title}
                </OutsideLink>
              </th>
              <td>{severity}</td>
              <td>{paused && state === 'open' ? 'paused' : state}</td>
              <Due clock={sla.fix} />
              <Due clock={sla.case} />
            </tr>
          ))}
        </Table>
      </div>
    </Card>
  );
}
