import { checkTables, having } from './tables.ts';

const file = 'a.test.ts';

checkTables({
  'tests/no-assertion': {
    file,
    valid: {
      'assertion styles': `it('a', () => assert.equal(f(), 1)); it('b', () => { f().should.be.true; });
        test('c', (t) => t.is(f(), 1)); it('d', () => request(app).get('/').expect(200));
        it('e', () => { screen.getByText('x'); }); it('f', () => { if (!f()) throw new Error(); });
        it('g', (done) => { f(done); }); it('h', () => { expect(f()).to.be.true; });`,
      'helpers of helpers, declared later':
        "it('a', () => { run(); });\nfunction run() { same(1); }\nconst same = (x) => expect(f()).toBe(x);",
      'a helper from test code': {
        [file]: "import { roundTrip } from './test/helpers';\nit('a', () => { roundTrip(1); });",
        'test/helpers.ts': 'export const roundTrip = (x) => expect(f(x)).toBe(x);',
      },
      'type tests':
        "it('a', () => { expectTypeOf(f).toBeFunction(); });\nit('b', () => {\n// @ts-expect-error\nf(1);\n});",
      'a smoke test that says so': "it('does not throw', () => { f(); });",
      'a path marked as wrong': "it('a', () => { try { f(); expect(true).toBe(false); } catch {} });",
      'an asserting hook': "afterEach(() => { expect(pending()).toEqual([]); });\nit('a', () => { f(); });",
      'hooks, suites and skipped tests':
        "test.beforeEach('a', () => {}); test.describe('b', () => {}); it.todo('c'); describe.skip('d', () => { it('e', () => {}); });",
    },
    invalid: {
      'a call of the code under test': [
        { [file]: "import { f } from './f';\nit('works', () => { f(); });", 'f.ts': 'export function f() {}' },
        { message: 'The test "works" asserts nothing, so a wrong result passes.' },
      ],
      constants: [
        "it('a', () => { expect(true).toBe(true); });\nit('b', () => { assert.ok(1); });\nit('c', () => expect(1).to.equal(1));",
        { message: having('constant') },
        'b',
        'c',
      ],
      'expect with no matcher': ["it('a', () => { expect(f()); });", 'a'],
      'a table': ["it.each([1])('a', (n) => { f(n); });", 'a'],
      'one hollow test among sound ones': [
        "describe('s', () => { it('a', () => expect(f()).toBe(1)); it('b', () => {}); });",
        'b',
      ],
    },
  },
  'tests/focused': {
    file,
    valid: {
      'other things called only or fit': "list.only('a', () => {}); fit(line); it('a', { only: false }, () => {});",
    },
    invalid: {
      only: ["describe.only('a', () => {});", { severity: 'error', edits: [{ start: 8, end: 13, text: '' }] }],
      'other spellings': [
        "fit('a', () => {});\ntest('b', { only: true }, () => {});\nit.only.each([1])('c', () => {});",
        'a',
        'b',
        'c',
      ],
    },
  },
  'tests/skipped': {
    file,
    valid: {
      conditions:
        "it.skipIf(win)('a', () => {}); if (ci) it.skip('b', () => {}); test.skip(win, 'No links'); test('c', { skip: 'slow' }, () => {});",
      'a reason in the title': "it.skip('a (flaky on CI)', () => {});",
      'a reason inside': "it.skip('a', () => {\n  // Skipped: the API is gone.\n  f();\n});",
    },
    invalid: {
      spellings: ["xit('a', () => {});\ntest('b', { skip: true }, () => {});", 'a', 'b'],
      'a suite, once': ["describe.skip('a', () => {\n  it.skip('b', () => {});\n});", 'a'],
    },
  },
});
