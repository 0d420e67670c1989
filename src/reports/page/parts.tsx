import type { ComponentChildren, VNode } from 'preact';
import type { Score } from '../../model/score.ts';
import { shortCommit } from '../../model/words.ts';
import { usePage } from './context.ts';
import { toHash, type Filter } from './filter.ts';

export const number = (amount: number): string => amount.toLocaleString('en-US');

/** A category's colour, for the style sheet and the charts alike. */
export const categoryColour = (category: string): string => `var(--${category}, var(--other))`;

interface CardProps {
  title: string;
  note?: ComponentChildren;
  id?: string;
  children: ComponentChildren;
}

export function Card({ title, note, id, children }: CardProps): VNode {
  return (
    <section class="card" id={id} aria-label={title} tabIndex={-1}>
      <h2>{title}</h2>
      {note && <p class="note">{note}</p>}
      {children}
    </section>
  );
}

export function Empty({ children }: { children: ComponentChildren }): VNode {
  return <p class="empty">{children}</p>;
}

export function Table({ head, children }: { head: string[]; children: ComponentChildren }): VNode {
  return (
    <div class="scroll">
      <table>
        <thead>
          <tr>
            {head.map((name) => (
              <th scope="col">{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

export function GradeChip({ score }: { score: Score }): VNode {
  return (
    <span class={`chip grade-${score.grade}`}>
      <b>{score.grade}</b> {score.value.toFixed(1)}
    </span>
  );
}

export function Meter({ share, colour = 'var(--accent)' }: { share: number; colour?: string }): VNode {
  return (
    <span class="meter" aria-hidden="true">
      <span style={{ width: `${Math.max(2, share * 100)}%`, background: colour }} />
    </span>
  );
}

export function Swatch({ category }: { category: string }): VNode {
  return <span class="swatch" style={{ background: categoryColour(category) }} />;
}

export function FilterLink({ to, children }: { to: Filter; children: ComponentChildren }): VNode {
  return <a href={toHash(to)}>{children}</a>;
}

/** Opens in a new tab, or is plain text when there is nowhere to go. */
export function OutsideLink({ url, children }: { url: string | undefined; children: ComponentChildren }): VNode {
  if (!url || !/^https?:\/\//.test(url)) return <span>{children}</span>;
  return (
    <a class="outside" href={url} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

export function CommitLink({ commit }: { commit: string }): VNode {
  const { webUrl } = usePage().data;
  return (
    <OutsideLink url={webUrl && `${webUrl}/commit/${commit}`}>
      <code>{shortCommit(commit)}</code>
    </OutsideLink>
  );
}

/** The folder recedes, so that the eye finds the file's name. */
export function Path({ path, line }: { path: string; line?: number }): VNode {
  const nameAt = path.lastIndexOf('/') + 1;
  return (
    <span class="path">
      <span class="muted">{path.slice(0, nameAt)}</span>
      <span class="name">
        {path.slice(nameAt)}
        {line && <span class="muted">:{line}</span>}
      </span>
    </span>
  );
}
