import { closest, distance } from 'fastest-levenshtein';
import { z } from 'zod';
import { UserError } from '../model/errors.ts';

/** ` Did you mean "x"?`, or nothing when no known word is close. */
export function didYouMean(typed: string, known: readonly string[]): string {
  const best = known.find((word) => word.toLowerCase() === typed.toLowerCase()) ?? closest(typed, known);
  const near = best && distance(typed.toLowerCase(), best.toLowerCase()) <= Math.max(2, typed.length / 4);
  return near ? ` Did you mean "${best}"?` : '';
}

function describe(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== 'unrecognized_keys' || !(issue.inst instanceof z.ZodObject)) return undefined;
  const known = Object.keys(issue.inst.shape);
  return issue.keys
    .map((key) => `Unknown setting "${key}".${didYouMean(key, known) || ` Known here: ${known.join(', ')}.`}`)
    .join(' ');
}

/** Checks what a person typed in `file`, and names each fault with its place. */
export function parseTyped<Schema extends z.ZodType>(schema: Schema, value: unknown, file: string): z.output<Schema> {
  const result = schema.safeParse(value, { error: describe });
  if (result.success) return result.data;
  const lines = result.error.issues.map(({ path, message }) =>
    [file, z.core.toDotPath(path), message].filter(Boolean).join(': '),
  );
  throw new UserError(lines.join('\n'));
}
