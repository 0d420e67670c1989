import { z } from 'zod';
import { LEAST_COMPLEXITY } from '../model/rule.ts';

export const limitsSchema = z
  .strictObject({
    /** The highest cognitive complexity that a function may have. */
    complexity: z.int().min(LEAST_COMPLEXITY).default(25),
    /** The most lines of code in a file, leaving out comments, blank lines, imports, types and data. */
    fileLines: z.int().positive().default(600),
    /** The most lines in AGENTS.md or CLAUDE.md. */
    guideLines: z.int().positive().default(200),
  })
  .prefault({});
