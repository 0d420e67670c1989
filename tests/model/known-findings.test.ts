import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { baselineText, parseBaseline, withPaths } from '../../src/model/baseline.ts';
import { toFindings } from '../../src/model/fingerprint.ts';
import { compareFindings } from '../../src/model/known-findings.ts';

const findings = (...drafts: object[]) =>
  toFindings(
    drafts.map((fields) => ({ rule: 'dead/export', file: 'a.ts', line: 1, message: 'm', fix: 'f', ...fields })),
    () => 'error',
  );

const group = (rule: string, identity: string, [file, ...others]: string[]) => ({
  rule,
  identity,
  file,
  related: others.map((other) => ({ file: other, line: 1 })),
});
const cycle = (...files: string[]) => group('layers/cycle', 'cycle', files);
const copies = (code: string, ...files: string[]) => group('duplicates/clone', code, files);

/** The files of the new findings. The earlier ones go through a baseline's text. */
function added(before: object[], now: object[], { lost = [] as string[], renames = {} as object | null } = {}) {
  const entries = parseBaseline(baselineText(findings(...before)));
  const moves = {
    exists: (file: string) => !lost.includes(file),
    renames: renames ? new Map(Object.entries(renames)) : undefined,
  };
  return compareFindings(findings(...now), entries, moves).added.map(({ file }) => file);
}

describe('what counts as new', () => {
  it('a finding that replaces another, or repeats it', () => {
    expect(added([{ symbol: 'x' }], [{ symbol: 'y' }])).toEqual(['a.ts']);
    expect(added([{ symbol: 'x' }], [{ symbol: 'x' }, { symbol: 'x', line: 9 }])).toEqual(['a.ts']);
    expect(added([{ symbol: 'x' }], [{ symbol: 'x', file: 'b.ts' }])).toEqual(['b.ts']);
  });

  it('a dead file that replaces a deleted one, unless git calls it a rename or cannot say', () => {
    const [before, now] = [[{ rule: 'dead/file' }], [{ rule: 'dead/file', file: 'b.ts' }]];
    expect(added(before, now, { lost: ['a.ts'] })).toEqual(['b.ts']);
    expect(added(before, now, { lost: ['a.ts'], renames: { 'a.ts': 'b.ts' } })).toEqual([]);
    expect(added(before, now, { lost: ['a.ts'], renames: null })).toEqual([]);
  });

  it('a cycle that grows, but not one that shrinks, splits or is reported elsewhere', () => {
    const before = [cycle('a', 'b', 'c', 'd')];
    expect(added(before, [cycle('c', 'a', 'b', 'd')])).toEqual([]);
    expect(added(before, [cycle('a', 'b'), cycle('c', 'd')])).toEqual([]);
    expect(added(before, [cycle('z', 'b')], { lost: ['a'], renames: { a: 'z' } })).toEqual([]);
    expect(added(before, [cycle('a', 'b', 'c', 'd', 'e')])).toEqual(['a']);
    expect(added(before, [cycle('a', 'e')])).toEqual(['a']);
    expect(added(before, [cycle('x', 'y')], { lost: ['a', 'b'] })).toEqual(['x']);
  });

  it('a further copy, but not a removed one or an edit to all', () => {
    const before = [copies('one', 'a', 'b', 'c')];
    expect(added(before, [copies('one', 'b', 'c')])).toEqual([]);
    expect(added(before, [copies('edited', 'a', 'b', 'c')])).toEqual([]);
    expect(added(before, [copies('one', 'a', 'b', 'c', 'd')])).toEqual(['a']);
    expect(added(before, [copies('one', 'a', 'b', 'c'), copies('other', 'c', 'b')])).toEqual(['c']);
  });

  it('never what only moved, by line or by file', () => {
    const one = fc.record({
      rule: fc.constantFrom('dead/export', 'dead/file'),
      file: fc.constantFrom('a', 'b', 'c'),
      symbol: fc.constantFrom('x', 'y', undefined),
      line: fc.integer({ min: 1, max: 50 }),
    });
    const property = fc.property(fc.array(one), fc.subarray(['a', 'b', 'c']), (drafts, lost) => {
      const renames = Object.fromEntries(lost.map((file) => [file, `new/${file}`]));
      const moved = drafts.map((draft) => ({
        ...draft,
        file: renames[draft.file] ?? draft.file,
        line: 99 - draft.line,
      }));
      expect(added(drafts, moved, { lost, renames })).toEqual([]);
      expect(added(drafts, [...moved, moved[0] ?? {}], { lost, renames })).toHaveLength(1);
    });
    fc.assert(property, { seed: 5 });
  });
});

describe('the baseline file', () => {
  it('does not say where a secret is, and still knows it', () => {
    const secret = findings({ rule: 'exposure/secret', file: 'src/keys.ts', symbol: 'AWS' });
    const text = baselineText(secret);
    expect(text).not.toMatch(/keys|secret|AWS/);
    const entries = withPaths(parseBaseline(text), ['src/keys.ts']);
    expect(compareFindings(secret, entries, { exists: () => true, renames: undefined })).toMatchObject({
      added: [],
      gone: [],
    });
  });

  it('takes the comma that is left when its last entry is deleted by hand', () => {
    const text = baselineText(findings({ symbol: 'x' }, { symbol: 'y' }));
    expect(parseBaseline(text.replace(/.*"y".*\n/, ''))).toMatchObject([{ symbol: 'x' }]);
  });

  it.each([
    ['{"version": 2}', 'newer entropy'],
    ['{\n<<<<<<< HEAD\n}', 'merge conflict'],
    ['', 'not valid JSON'],
    ['null', 'damaged'],
    ['{"version": 1, "findings": [{"rule": "x"}]}', 'damaged'],
  ])('refuses %j', (text, cause) => {
    expect(() => parseBaseline(text)).toThrow(cause);
  });
});
