import type { VNode } from 'preact';
import type { Hotspot, Occurrence, Spread } from '../../model/priorities.ts';
import { dayOf } from '../../model/time.ts';
import { count } from '../../model/words.ts';
import { paceOf } from '../score/words.ts';
import { Card, CommitLink, Empty, FilterLink, number, Path, Table } from './parts.tsx';

const MOST_COPIES = 6;
const MOST_HOTSPOTS = 10;

function Step({ occurrence, isOrigin }: { occurrence: Occurrence; isOrigin?: boolean }): VNode {
  const { file, line, commit, date, subject } = occurrence;
  return (
    <li class={isOrigin ? 'origin' : undefined}>
      {isOrigin && <span class="chip worse">first</span>} <Path path={file} line={line} />
      <p class="note clip">
        {dayOf(date)} · <CommitLink commit={commit} /> {subject}
      </p>
    </li>
  );
}

function Pattern({ pattern, open }: { pattern: Spread; open: boolean }): VNode {
  const { id, rule, origin, copies, files } = pattern;
  const skipped = files - 1 - Math.min(copies.length, MOST_COPIES);
  return (
    <details class="pattern" open={open}>
      <summary>
        <b>{rule}</b>
        <span class="push muted">{paceOf(pattern)}</span>
      </summary>
      <ol class="timeline">
        <Step occurrence={origin} isOrigin />
        {skipped > 0 && <li class="muted">{count(skipped, 'other file')}</li>}
        {copies.slice(-MOST_COPIES).map((copy) => (
          <Step occurrence={copy} />
        ))}
      </ol>
      <p>
        <FilterLink to={{ pattern: id }}>See it in all {files} files</FilterLink>
      </p>
    </details>
  );
}

export function Spreading({ spread }: { spread: Spread[] }): VNode {
  return (
    <Card
      title="Spreading patterns"
      note="These keep reaching new files. Fix them first, before they are copied again."
    >
      {spread.length === 0 && <Empty>Nothing is spreading.</Empty>}
      {spread.map((pattern, index) => (
        <Pattern pattern={pattern} open={index === 0} />
      ))}
    </Card>
  );
}

export function Hotspots({ hotspots }: { hotspots: Hotspot[] }): VNode {
  return (
    <Card title="Hotspots" note="Debt costs most in the files that keep changing.">
      {hotspots.length === 0 ? (
        <Empty>No file with debt has changed recently.</Empty>
      ) : (
        <Table head={['File', 'Debt', 'Commits']}>
          {hotspots.slice(0, MOST_HOTSPOTS).map(({ file, debt, commits }) => (
            <tr>
              <th scope="row">
                <FilterLink to={{ path: file }}>
                  <Path path={file} />
                </FilterLink>
              </th>
              <td>{number(debt)}</td>
              <td>{number(commits)}</td>
            </tr>
          ))}
        </Table>
      )}
    </Card>
  );
}
