import { z } from 'zod';

export const scoreSchema = z
  .strictObject({
    /** `scan` fails below this score, as with `--min-score`. */
    minimum: z.number().min(0).max(100).optional(),
    /** How far back from the last commit spread and churn are measured. */
    recentDays: z.number().int().min(1).max(3650).default(90),
    /** A pattern is spreading once it has reached this many new files in that time. */
    spreadFiles: z.number().int().min(1).default(3),
  })
  .prefault({});
