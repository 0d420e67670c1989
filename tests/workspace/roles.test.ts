import { expect, it } from 'vitest';
import { roleByPath } from '../../src/workspace/roles.ts';

it.each([
  ['spec/cart.js', 'test'],
  ['packages/cart/spec/total.js', 'test'],
  ['packages/spec/src/index.ts', 'source'],
  ['packages/spec/src/index.spec.ts', 'test'],
])('takes %s for %s code', (file, role) => {
  expect(roleByPath(file)).toBe(role);
});
