import { expect, test } from 'vitest';
import { soak, survived } from '../support/fleet/soak.ts';
import { need } from '../support/programs.ts';

test(
  'a killed worker, an emptied Redis and refused requests lose no repository and double nothing',
  { timeout: 400_000 },
  async (context) => {
    need('redis-server', context);
    const outcome = await soak(3);
    expect(outcome).toMatchObject(survived(3));
    expect(outcome.injected[403]).toBeGreaterThan(0);
    expect(outcome.injected[502]).toBeGreaterThan(0);
  },
);
