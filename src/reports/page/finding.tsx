import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { categoryOf } from '../../model/debt.ts';
import { gainFrom } from '../../model/score.ts';
import { count } from '../../model/words.ts';
import { shownLines, type ReportFinding, type ReportPlace } from '../html/data.ts';
import { urlPath } from '../score/words.ts';
import { usePage } from './context.ts';
import { Highlighted } from './highlight.tsx';
import { FilterLink, OutsideLink, Path, Swatch } from './parts.tsx';

function Code({ place }: { place: ReportPlace }): VNode {
  const { files, webUrl, commit } = usePage().data;
  const { path, code, edited } = files[place.file]!;
  const { line, endLine = line } = place;
  const anchor = endLine > line ? `L${line}-L${endLine}` : `L${line}`;
  // GitHub renders Markdown unless asked not to, and then has no lines to link to.
  const query = /\.mdx?$/i.test(path) ? '?plain=1' : '';
  const url = webUrl && !edited ? `${webUrl}/blob/${commit.id}/${urlPath(path)}${query}#${anchor}` : undefined;
  const isCode = /\.([cm]?[jt]sx?|vue|svelte|astro|json)$/.test(path);
  const lines = shownLines(place).filter((number) => number in code);
  const hidden = endLine - (lines.at(-1) ?? endLine);
  return (
    <figure class="code">
      <figcaption>
        <OutsideLink url={url}>
          <Path path={path} line={line} />
        </OutsideLink>
      </figcaption>
      <pre tabIndex={0}>
        {lines.map((number) => (
          <span class={number >= line && number <= endLine ? 'marked' : undefined} data-line={number}>
            {isCode ? <Highlighted line={code[number]!} /> : code[number]}
            {'\n'}
          </span>
        ))}
        {hidden > 0 && <span class="muted">… {count(hidden, 'more line')}</span>}
      </pre>
    </figure>
  );
}

/** A clone stands beside one of its copies. Other findings show their related places when asked. */
function Places({ finding }: { finding: ReportFinding }): VNode {
  const { files } = usePage().data;
  const { related, moreRelated } = finding;
  const isClone = categoryOf(finding.rule) === 'duplicates';
  const [other, setOther] = useState(isClone ? related[0] : undefined);
  return (
    <>
      <div class="side-by-side">
        <Code place={finding} />
        {other && <Code place={other} />}
      </div>
      {related.length > Number(isClone) && (
        <div class="toolbar">
          <span class="muted">{isClone ? 'Compare with' : 'Related'}</span>
          {related.map((place) => (
            <button type="button" aria-pressed={place === other} onClick={() => setOther(place)}>
              <Path path={files[place.file]!.path} line={place.line} />
            </button>
          ))}
          {moreRelated && <span class="muted">and {moreRelated} more</span>}
        </div>
      )}
    </>
  );
}

function Detail({ finding }: { finding: ReportFinding }): VNode {
  const { reasons, summary } = usePage().data;
  const { id, rule, fix, debt, evidence = [] } = finding;
  const gain = summary && debt > 0 && Math.max(gainFrom(debt, summary.score), 0.001).toPrecision(1);
  return (
    <div class="detail">
      <p class="fix">
        <b>Fix</b> {fix}
      </p>
      <Places finding={finding} />
      {evidence.length > 0 && (
        <ul class="note">
          {evidence.map((sentence) => (
            <li>{sentence}</li>
          ))}
        </ul>
      )}
      <p class="note">{reasons[rule]}</p>
      <p class="note">
        {gain && `Fixing it gains about ${Number(gain)} points · `}
        <FilterLink to={{ finding: id }}>Link to this finding</FilterLink>
      </p>
    </div>
  );
}

/** The detail is built only once it is opened, which keeps a long list quick. */
export function FindingRow({ finding, alone }: { finding: ReportFinding; alone: boolean }): VNode {
  const { files } = usePage().data;
  const [open, setOpen] = useState(alone);
  const { rule, severity, message, file, line, debt, acceptedBy } = finding;
  return (
    <details class="finding" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <span class="what">
          <span class="message">{message}</span>
          <span class="note where">
            <span>
              <Swatch category={categoryOf(rule)} /> {rule}
            </span>
            <Path path={files[file]!.path} line={line} />
          </span>
        </span>
        <span class="tags">
          <span class={`chip ${acceptedBy ? 'same' : severity}`}>
            {acceptedBy ? `accepted: ${acceptedBy}` : severity}
          </span>
          <span class="note amount">debt {debt}</span>
        </span>
      </summary>
      {open && <Detail finding={finding} />}
    </details>
  );
}
