import { z } from 'zod';
import { CHANGE_KINDS } from '../model/change.ts';
import { oneOf, texts } from './values.ts';

export const pullRequestsSchema = z
  .strictObject({
    /** The most files in one change. */
    maxFiles: z.int().positive().default(10),
    /** The most changed lines in one change, whole deleted files aside. */
    maxLines: z.int().positive().default(200),
    /** The most pull requests opened in one night. */
    maxNew: z.int().nonnegative().default(3),
    /** The most of our pull requests that are open at once. */
    maxOpen: z.int().nonnegative().default(5),
    /** Code first committed more recently than this is left alone. */
    waitDays: z.number().nonnegative().default(7),
    /** The branch that pull requests go to. Default: the repository's default branch. */
    baseBranch: z.string().trim().min(1).optional(),
    labels: texts.default(['entropy']),
    /** Ask the CODEOWNERS of the changed files for a review. */
    requestReviews: z.boolean().default(true),
    /** The kinds of change that merge without a person. */
    autoMerge: texts.pipe(z.array(oneOf(CHANGE_KINDS))).default([]),
    /** Keep the dashboard issue. */
    dashboard: z.boolean().default(true),
  })
  .prefault({});
