import { parse, printParseErrorCode, visit } from 'jsonc-parser';
import { UserError } from '../model/errors.ts';

const MAX_CHARACTERS = 1_000_000;
const MAX_DEPTH = 50;

/** Reads JSON that a person typed: comments and trailing commas are fine, and a key given twice is not. */
export function parseTypedJson(text: string, file: string): unknown {
  if (text.includes('\0')) throw new UserError(`${file} is not UTF-8 text. Save it as UTF-8.`);
  if (text.length > MAX_CHARACTERS) throw new UserError(`${file} is over the limit of 1 MB. Shorten it.`);
  const refuse = (line: number, problem: string): never => {
    throw new UserError(`${file}:${line + 1}: ${problem}`);
  };
  const open: Set<string>[] = [];
  const enter = (_offset: number, _length: number, line: number): void => {
    if (open.push(new Set()) > MAX_DEPTH) refuse(line, `Nested more than ${MAX_DEPTH} levels deep.`);
  };
  const leave = (): void => void open.pop();
  const options = { allowTrailingComma: true };
  visit(
    text,
    {
      onObjectBegin: enter,
      onArrayBegin: enter,
      onObjectEnd: leave,
      onArrayEnd: leave,
      onObjectProperty(key, _offset, _length, line) {
        if (open.at(-1)!.has(key)) refuse(line, `"${key}" is given twice. Merge the two.`);
        open.at(-1)!.add(key);
      },
      onError(code, _offset, _length, line, column) {
        const cause = printParseErrorCode(code).replace(/(?<=.)[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
        refuse(line, `Not valid JSON. ${cause} at column ${column + 1}.`);
      },
    },
    options,
  );
  return parse(text, [], options);
}
