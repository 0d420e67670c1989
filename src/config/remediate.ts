import { z } from 'zod';

export const remediateSchema = z.strictObject({}).prefault({});
