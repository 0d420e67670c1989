import type { VNode } from 'preact';
import { parse } from 'sugar-high/core';
import * as typescript from 'sugar-high/lang/typescript';

/** A line is read alone, since an excerpt may begin inside a comment or a string. */
export function Highlighted({ line }: { line: string }): VNode {
  if (/^\s*(\/?\*|\/\/|\(hidden:)/.test(line)) return <span class="syntax-comment">{line}</span>;
  const tokens = parse(line, typescript).lines.flatMap((each) => each.tokens);
  return (
    <>
      {tokens.map(({ type, value }) => (
        <span class={`syntax-${type}`}>{value}</span>
      ))}
    </>
  );
}
