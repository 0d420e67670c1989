import { z } from 'zod';

export const pullRequestsSchema = z.strictObject({}).prefault({});
