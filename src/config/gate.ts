import { z } from 'zod';

export const gateSchema = z.strictObject({}).prefault({});
