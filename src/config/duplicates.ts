import { z } from 'zod';

export const duplicatesSchema = z.strictObject({}).prefault({});
