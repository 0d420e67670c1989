/** Puts other people's text into Markdown so that it stays text: no markup, link, mention or issue reference. */

const ZERO_WIDTH_SPACE = '&#8203;';

const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** Text for one line: a paragraph, list item, heading, link label or table cell. */
export function escapeMarkdown(text: string): string {
  return oneLine(text)
    .replace(/[\\`*_[\]<>|~&$]|^[#+=-]|(?<=^\d+)[.)]|:(?=\/\/|\w+:)|(?<=www)\./gi, '\\$&')
    .replace(/@(?=\w)|#(?=\d)|\bGH-(?=\d)/gi, `$&${ZERO_WIDTH_SPACE}`);
}

function fenceFor(text: string, shortest: number): string {
  let length = shortest;
  for (const [run] of text.matchAll(/`+/g)) length = Math.max(length, run.length + 1);
  return '`'.repeat(length);
}

export function inlineCode(text: string): string {
  const line = oneLine(text) || ' ';
  const fence = fenceFor(line, 1);
  const padding = /^`|`$/.test(line) ? ' ' : '';
  return `${fence}${padding}${line}${padding}${fence}`;
}

/** For text of several lines. It must start a line of its own, outside any list. */
export function codeBlock(text: string, language = ''): string {
  const fence = fenceFor(text, 3);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

/** Cells are Markdown already, such as the results of `escapeMarkdown` and `inlineCode`. */
export function markdownTable(head: readonly string[], rows: readonly (readonly string[])[]): string {
  // A bare pipe ends the cell even inside a code span.
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replace(/\\?\|/g, '\\|')).join(' | ')} |`;
  return [head, head.map(() => '---'), ...rows].map(line).join('\n');
}

/** A list of at most `limit` items, each Markdown already, and a count of the rest. */
export function bulletList(items: readonly string[], limit = Infinity): string {
  const rest = items.length > limit ? [`and ${items.length - limit} more`] : [];
  return [...items.slice(0, limit), ...rest].map((item) => `- ${item}`).join('\n');
}

/** Joins blocks with blank lines, leaving out the absent ones. */
export function paragraphs(...blocks: (string | false | undefined)[]): string {
  return blocks.filter(Boolean).join('\n\n');
}
