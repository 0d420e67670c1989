import { z } from 'zod';
import { texts } from './values.ts';

const days = z.number().min(0.001).max(3650);

type Budget = z.ZodPrefault<z.ZodObject<Record<'fix' | 'case', z.ZodDefault<z.ZodNumber>>, z.core.$strict>>;

function budget(toFix: number, toCase: number): Budget {
  return z.strictObject({ fix: days.default(toFix), case: days.default(toCase) }).prefault({});
}

export const gapsSchema = z
  .strictObject({
    /** Days from detection to the fix and to the case, by severity. */
    sla: z
      .strictObject({ critical: budget(1, 2), high: budget(3, 7), medium: budget(14, 21), low: budget(30, 45) })
      .prefault({}),
    /** The share of its time after which a clock is at risk. */
    atRisk: z.number().positive().max(1).default(0.75),
    /** Users and teams to mention on a breach, beside the assignees. */
    escalateTo: texts
      .pipe(z.array(z.string().regex(/^@?[\w-]+(\/[\w.-]+)?$/, 'Expected @user or @org/team')))
      .default([]),
    /** The most gaps that nightly runs open in one night. */
    maxNew: z.int().nonnegative().default(10),
    /** Runs a merged pull request's case, whose path is put for `{file}`. Default: the repository's test command. */
    check: z.string().trim().min(1).optional(),
    /** The folder of the lessons. */
    lessons: z
      .string()
      .transform((folder) => folder.trim().replace(/^\.\/|\/$/g, ''))
      .refine((folder) => /^(?!\/|(.*\/)?\.(\.|git)(\/|$))[^\\]+$/.test(folder), 'Expected a folder in the repository')
      .default('docs/lessons'),
  })
  .prefault({});
