import { z } from 'zod';
import { texts } from './values.ts';

export const duplicatesSchema = z
  .strictObject({
    /** The fewest lines of code in a copied function. Blocks and near copies need more, in proportion. */
    minLines: z.number().int().min(3).default(5),
    /** How alike near copies must be. */
    similarity: z.number().min(0.5).max(1).default(0.85),
    /** Compare test files too. */
    tests: z.boolean().default(false),
    /** Files that repeat others on purpose. */
    ignore: texts.default([]),
  })
  .prefault({});

export type DuplicateSettings = z.output<typeof duplicatesSchema>;
