import { z } from 'zod';
import { CHANGE_KINDS } from '../model/change.ts';
import { oneOf, texts } from './values.ts';

export const refactorsSchema = z
  .strictObject({
    /** The kinds of change that are never made. Their findings are still reported. */
    off: texts.pipe(z.array(oneOf(CHANGE_KINDS))).default([]),
    /** Pass changed files through the repository's formatter. */
    format: z.boolean().default(true),
    /** How often one check may fail while we look for the changes to blame. Those still in doubt then wait. */
    maxFailures: z.int().positive().default(20),
  })
  .prefault({});
