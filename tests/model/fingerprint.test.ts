import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchFindings, toFindings } from '../../src/model/fingerprint.ts';

const draft = fc.record({
  rule: fc.constantFrom('dead/export', 'layers/direction'),
  file: fc.constantFrom('a.ts', 'b.ts'),
  line: fc.integer({ min: 1, max: 50 }),
  symbol: fc.constantFrom('one', 'two'),
  message: fc.constant('Wrong.'),
  fix: fc.constant('Mend it.'),
});
const identify = (drafts: any[]) => toFindings(drafts, () => 'error');

test('fingerprints are unique and survive moved lines and renamed files, while one more copy is new', () => {
  fc.assert(
    fc.property(fc.array(draft, { minLength: 1 }), (drafts) => {
      const before = identify(drafts);
      expect(new Set(before.map(({ fingerprint }) => fingerprint)).size).toBe(drafts.length);
      const moved = drafts.map((each) => ({ ...each, line: each.line + 7, file: each.file.replace('a.ts', 'c.ts') }));
      const exists = (file: string) => file !== 'a.ts';
      expect(matchFindings(identify(moved), before, exists)).toMatchObject({ added: [], gone: [] });
      expect(matchFindings(identify([...moved, moved[0]]), before, exists).added).toHaveLength(1);
    }),
    { seed: 4 },
  );
});
