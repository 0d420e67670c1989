import type { HouseContext } from '../../model/rule.ts';
import { nameOf } from '../../workspace/paths.ts';

const CASES: Record<string, RegExp> = {
  kebab: /^[a-z\d]+(?:-[a-z\d]+)*$/,
  snake: /^[a-z\d]+(?:_[a-z\d]+)*$/,
  camel: /^[a-z][a-zA-Z\d]*$/,
  pascal: /^[A-Z][a-zA-Z\d]*$/,
};

const WHOLE_FILE = { start: 0, end: 0 };

/** A case is asked of the name up to its first dot. Names that a tool dictates, such as `[id]` or `index`, pass. */
function follows(name: string, { source, flags }: { source: string; flags: string }): boolean {
  const style = CASES[/^(\w+?)[-_ ]?case$/i.exec(source)?.[1]?.toLowerCase() ?? ''];
  if (!style) return new RegExp(source, flags).test(name);
  const [stem = ''] = name.split('.');
  return style.test(stem) || /^(?:index$|$|[[_+$(])/.test(stem);
}

export function checkFileName({ file, report }: HouseContext, convention: { source: string; flags: string }): void {
  if (!follows(nameOf(file), convention)) report({ at: WHOLE_FILE, values: { MATCH: nameOf(file) } });
}

export function checkLength({ file, text, position, report }: HouseContext, maxLines: number): void {
  const { line } = position(text.trimEnd().length);
  if (line > maxLines) report({ at: WHOLE_FILE, values: { MATCH: nameOf(file), LINES: String(line) } });
}
