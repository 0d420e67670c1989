import { z } from 'zod';
import { SEVERITIES } from '../model/finding.ts';
import { oneOf } from './values.ts';

/** How the gate weighs a scan. Everything else about it is in `risk-policy.json`. */
export const gateSchema = z
  .strictObject({
    /** The mildest severity at which a new finding refuses a change. */
    failOn: oneOf(SEVERITIES, { warn: 'warning' }).default('error'),
    /** The most debt that one change may add, suppressed findings included. Default: no limit. */
    maxDebtIncrease: z.number().min(0).optional(),
  })
  .prefault({});
