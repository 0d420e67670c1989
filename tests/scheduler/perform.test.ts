import { expect, test } from 'vitest';
import { DEFAULT_POLICY } from '../../src/config/fleet.ts';
import { settingsSchema } from '../../src/config/schema.ts';
import { withinPolicy } from '../../src/scheduler/job/perform.ts';

test('a repository gets no variable and no agent that the operator has not allowed', () => {
  const remediate = { agent: 'agent', planner: 'planner', env: ['MODEL_KEY', 'PRIVATE'], nightly: { tasks: 3 } };
  const asked = settingsSchema.parse({ env: ['PRIVATE', 'SHARED'], remediate });
  expect(withinPolicy(asked, DEFAULT_POLICY)).toEqual(settingsSchema.parse({}));
  const generous = { ...DEFAULT_POLICY, allowEnv: ['SHARED', 'MODEL_KEY'], allowRemediation: true };
  expect(withinPolicy(asked, generous)).toMatchObject({
    env: ['SHARED'],
    remediate: { ...remediate, env: ['MODEL_KEY'] },
  });
});
