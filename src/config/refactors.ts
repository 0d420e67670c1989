import { z } from 'zod';

export const refactorsSchema = z.strictObject({}).prefault({});
