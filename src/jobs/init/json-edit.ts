import { applyEdits, modify, type JSONPath } from 'jsonc-parser';

/** Sets one value in a JSON file, keeping its comments and its indentation. An index of -1 appends to a list. */
export function withJsonValue(text: string, keys: JSONPath, value: unknown): string {
  const indent = /^[ \t]+/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: indent[0] === ' ', tabSize: indent.length };
  return applyEdits(text, modify(text, keys, value, { formattingOptions }));
}
