import { z } from 'zod';

export const gapsSchema = z.strictObject({}).prefault({});
