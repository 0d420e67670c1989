import { z } from 'zod';
import { SEVERITIES } from '../model/finding.ts';

const text = z.string().trim().min(1);

/** A list of strings, or one string alone. */
export const texts = z.union([z.array(text), text.transform((one) => [one])], 'Expected a string or a list of strings');

/** One of some lower-case words, in any letter case, or one of their other spellings. */
export function oneOf<const Word extends string>(
  words: readonly [Word, ...Word[]],
  spellings: Record<string, NoInfer<Word>> = {},
): z.ZodType<Word, Word | (string & {})> {
  return z
    .string()
    .transform((typed) => spellings[typed.trim().toLowerCase()] ?? typed.trim().toLowerCase())
    .pipe(z.enum(words));
}

export const severityOrOff = oneOf([...SEVERITIES, 'off'], { warn: 'warning' });
