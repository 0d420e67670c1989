import type { z } from 'zod';
import { STATE_BRANCH, type StateFiles } from './state-branch.ts';
import { parseStored } from './stored-format.ts';

const where = (file: string): string => `${file} on the ${STATE_BRANCH} branch`;

/** A `.json` file, if it exists. */
export async function readRecord<Value>(
  files: StateFiles,
  file: string,
  schema: z.ZodType<Value>,
): Promise<Value | undefined> {
  const text = await files.read(file);
  return text ? parseStored(schema, text, where(file)) : undefined;
}

/** The `.json` files of a folder, in the order of their names. */
export async function readFolder<Value>(files: StateFiles, folder: string, schema: z.ZodType<Value>): Promise<Value[]> {
  return [...(await files.readAll(folder))].map(([file, text]) => parseStored(schema, text, where(file)));
}

/** A `.jsonl` file, which need not exist. */
export async function readLines<Value>(files: StateFiles, file: string, schema: z.ZodType<Value>): Promise<Value[]> {
  const lines = ((await files.read(file)) ?? '').split('\n');
  return lines.flatMap((line, index) =>
    line.trim() ? [parseStored(schema, line, `Line ${index + 1} of ${where(file)}`)] : [],
  );
}

export const toLines = (values: readonly object[]): string =>
  values.map((value) => `${JSON.stringify(value)}\n`).join('');
