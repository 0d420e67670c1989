import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { codeBlock, escapeMarkdown, inlineCode, markdownTable } from '../../src/reports/markdown-text.ts';

const markdown = new MarkdownIt({ html: true });
const pieces = [...'`*_[]()<>|\\#!&~-+=$@:. \n', '```', '1.', 'a', '<!--', '&amp;', '<b>', 'https://a.b', '    '];
const hostile = fc
  .array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 12 })
  .map((parts) => parts.join(''))
  .filter((text) => text.trim() !== '');

const html = (text: string) => markdown.utils.escapeHtml(text);
const oneLine = (text: string) => html(text.replace(/\s+/g, ' ').trim());
const render = (source: string) => markdown.render(source).replaceAll('\u200B', '').trim();

test('any text renders as itself, wherever it is put', () => {
  const holds = (text: string) => {
    expect(render(escapeMarkdown(text))).toBe(`<p>${oneLine(text)}</p>`);
    expect(render(`a ${inlineCode(text)}`)).toBe(`<p>a <code>${oneLine(text)}</code></p>`);
    expect(render(codeBlock(text))).toBe(`<pre><code>${html(text.trimEnd())}\n</code></pre>`);
    const table = render(markdownTable(['A', 'B', 'C'], [[escapeMarkdown(text), inlineCode(text), 'end']]));
    expect(table).toContain(`<td>${oneLine(text)}</td>\n<td><code>`);
    expect(table).toContain('</code></td>\n<td>end</td>');
  };
  fc.assert(fc.property(hostile, holds), { seed: 1, numRuns: 1000 });
});

test('mentions, issue references and addresses notify and link nobody', () => {
  const escaped = escapeMarkdown('@acme/all fixes #12 and GH-3, see https://a.b or www.a.b :tada:');
  expect(escaped).not.toMatch(/@\w|(?<!&)#\d|GH-\d|s:\/\/|www\.| :tada/);
});
