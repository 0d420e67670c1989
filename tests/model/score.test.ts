import fc from 'fast-check';
import { expect, test } from 'vitest';
import { debtOf, weightOf } from '../../src/model/debt.ts';
import { gainFrom, pointsLostTo, scoreOf } from '../../src/model/score.ts';
import { builtInRules } from '../../src/rules/built-in.ts';

const seeded = { seed: 7, numRuns: 500 };
const debt = fc.nat(20_000);
const shapes = fc.nat(10_000);

test('less debt or more size never lowers the score, and only no debt gives 100', () => {
  fc.assert(
    fc.property(debt, debt, shapes, shapes, (left, paid, size, grown) => {
      const { value } = scoreOf(left, size + grown);
      expect(value).toBeGreaterThanOrEqual(scoreOf(left + paid, size).value);
      expect(value).toBeGreaterThanOrEqual(0);
      expect(value === 100).toBe(left === 0);
    }),
    seeded,
  );
});

test('ten new shapes gain at most 2 points, whatever the repository', () => {
  fc.assert(
    fc.property(fc.nat(3000), fc.nat(600), (amount, size) => {
      expect(scoreOf(amount, size + 10).value - scoreOf(amount, size).value).toBeLessThanOrEqual(2);
    }),
    seeded,
  );
});

test('the lost points add up to the loss, and a promised gain is kept', () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 300 }), { minLength: 1 }), shapes, (parts, size) => {
      const total = parts.reduce((a, b) => a + b);
      const score = scoreOf(total, size);
      expect(parts.reduce((lost, part) => lost + pointsLostTo(part, score), 0)).toBeCloseTo(100 - score.value);
      const gained = scoreOf(total - parts[0]!, size).value - score.value;
      expect(Math.abs(gained - gainFrom(parts[0]!, { debt: total, shapes: size }))).toBeLessThanOrEqual(0.1001);
    }),
    seeded,
  );
});

test('splitting an oversized function, file or cycle never adds debt', () => {
  const scale = fc.double({ min: 1, max: 200, noNaN: true });
  fc.assert(
    fc.property(
      fc.constantFrom('design/complexity', 'design/file-size', 'layers/cycle'),
      scale,
      scale,
      (rule, a, b) => {
        expect(debtOf({ rule, scale: a }) + debtOf({ rule, scale: b })).toBeLessThanOrEqual(
          debtOf({ rule, scale: a + b }),
        );
      },
    ),
    seeded,
  );
});

test('the grade is that of the value shown', () => {
  const seen = new Map<string, number[]>();
  for (let amount = 0; amount < 5000; amount++) {
    const { grade, value } = scoreOf(amount, 1000);
    seen.set(grade, [...(seen.get(grade) ?? []), value]);
  }
  expect([...'ABCD'].map((grade) => Math.min(...seen.get(grade)!))).toEqual([90, 80, 70, 60]);
  expect(Math.max(...seen.get('F')!)).toBe(59.9);
});

test('every built-in rule and every house rule has a weight', () => {
  const ids = [...builtInRules.map(({ id }) => id), 'custom/mine', 'depcruise/mine'];
  expect(ids.filter((id) => weightOf(id) === 0)).toEqual([]);
});
