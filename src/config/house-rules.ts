import { z } from 'zod';

export const houseRulesSchema = z.array(z.looseObject({ id: z.string() })).default([]);
