import { z } from 'zod';

export const scoreSchema = z.strictObject({}).prefault({});
