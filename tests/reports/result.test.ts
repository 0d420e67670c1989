import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { describe, expect, it } from 'vitest';
import { toFindings } from '../../src/model/fingerprint.ts';
import { codeExcerpt } from '../../src/reports/excerpt.ts';
import { renderResult, RESULT_FORMATS } from '../../src/reports/result.ts';

const treeOf = (files: Record<string, string>): any => ({
  read: async (wanted: string[]) =>
    new Map(wanted.filter((file) => file in files).map((file) => [file, Buffer.from(files[file]!)])),
});

const draft = (fields = {}) => ({
  rule: 'layers/direction',
  file: 'a.ts',
  line: 2,
  message: 'Wrong way.',
  fix: 'Turn round.',
  ...fields,
});

const resultOf = (drafts: any[], fields = {}): any => ({
  version: 1,
  complete: true,
  findings: toFindings(drafts, (rule) => (/^(layers|exposure)\//.test(rule) ? 'error' : 'warning')),
  accepted: [],
  diagnostics: [],
  ...fields,
});

const tree = treeOf({ 'a.ts': "\uFEFF// top\r\n\timport { b } from './b';\r\nb();\r\nend();\r\n" });

describe('terminal', () => {
  it('frames the code, points at the column and ends with a summary', async () => {
    const result = resultOf([draft({ column: 11, related: [{ file: 'b.ts', line: 7 }] })], {
      score: { value: 82.4, grade: 'B' },
    });
    expect(await renderResult(result, 'text', { tree })).toBe(
      [
        'error layers/direction (1)',
        '  a.ts:2:11  Wrong way.',
        '      1 | // top',
        "    > 2 |   import { b } from './b';",
        '        |            ^',
        '      3 | b();',
        '    See: b.ts:7',
        '    Fix: Turn round.',
        '',
        '1 error. Score 82.4 (B).',
        'For the evidence: entropy explain a.ts:2',
      ].join('\n'),
    );
    expect(await renderResult(result, 'text', { tree, color: true })).toContain('\x1b[31merror');
  });

  it.each(['text', 'compact', 'markdown'] as const)(
    '%s puts errors first, ranks by lines and caps each rule',
    async (format) => {
      const clones = [1, 2, 3, 4, 5, 6, 7].map((lines) =>
        draft({ rule: 'duplicates/clone', lines, message: `Saves ${lines}.` }),
      );
      const result = resultOf([...clones, draft({ file: 'z.ts' })]);
      const text = await renderResult(result, format, { tree });
      expect(text.match(/Wrong way|Saves \d/g)).toEqual([
        'Wrong way',
        'Saves 7',
        'Saves 6',
        'Saves 5',
        'Saves 4',
        'Saves 3',
      ]);
      expect(text).toContain('2 more');
      expect(await renderResult(result, format, { tree, all: true })).toContain('Saves 1');
    },
  );
});

it.each(RESULT_FORMATS)('%s names the cause of an incomplete scan', async (format) => {
  const result = resultOf([], {
    complete: false,
    score: null,
    diagnostics: [{ file: 'x.ts', message: 'Cannot parse it.', blocking: true }],
  });
  const text = await renderResult(result, format, { tree });
  expect(text).toMatch(/x\.ts[^]*Cannot parse it/);
  expect(text).toMatch(/incomplete|"complete": false|"executionSuccessful": false/i);
});

it("keeps users' text from steering a terminal, a workflow or Markdown", async () => {
  const piece = fc.constantFrom(
    '\x1b[2J',
    '\n',
    '\r',
    '\u202e',
    '\x9b',
    '::error::',
    '<img src=x>',
    '[a](http://b)',
    '`',
    '|',
    'x',
  );
  const nasty = fc.array(piece, { minLength: 1, maxLength: 5 }).map((pieces) => pieces.join(''));
  const property = fc.asyncProperty(nasty, nasty, async (file, text) => {
    const result = resultOf([draft({ file, line: 1, message: text, fix: text })], {
      diagnostics: [{ file, message: text }],
    });
    const render = (format: any) => renderResult(result, format, { tree: treeOf({ [file]: text }) });
    for (const format of ['text', 'compact', 'github', 'markdown']) {
      expect((await render(format)).replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
    }
    expect(await render('text')).not.toContain('\u202e');
    expect((await render('github')).split('\n')).toHaveLength(3);
    expect((await render('compact')).split('\n')).toHaveLength(3);
    expect(new MarkdownIt({ html: true }).render(await render('markdown'))).not.toMatch(/<(img|a) /);
  });
  await fc.assert(property, { seed: 3, numRuns: 100 });
});

it('escapes the properties of an annotation, and gives a column only for one line', async () => {
  const result = resultOf([
    draft({ file: 'a,b:c.ts', column: 3, message: '100% wrong.' }),
    draft({ rule: 'custom/x', endLine: 4 }),
  ]);
  expect((await renderResult(result, 'github', { tree })).split('\n')).toEqual([
    '::error file=a%2Cb%3Ac.ts,line=2,col=3,title=layers/direction::100%25 wrong.%0AFix: Turn round.',
    '::warning file=a.ts,line=2,endLine=4,title=custom/x::Wrong way.%0AFix: Turn round.',
    '1 error and 1 warning.',
  ]);
});

it('writes SARIF with all that GitHub requires, within its limits', async () => {
  const result = resultOf([
    draft({ column: 2 }),
    draft({ rule: 'custom/x', file: 'src/[id] #1.ts', fix: 'x'.repeat(2000) }),
  ]);
  const sarif = JSON.parse(await renderResult(result, 'sarif', { tree }));
  const [{ tool, results }] = sarif.runs;
  expect(sarif.version).toBe('2.1.0');
  expect(JSON.stringify(sarif)).not.toContain('""');
  for (const { ruleId, ruleIndex, partialFingerprints } of results) {
    const rule = tool.driver.rules[ruleIndex];
    expect(rule).toMatchObject({
      id: ruleId,
      shortDescription: { text: expect.any(String) },
      help: { text: expect.any(String) },
    });
    expect(rule.fullDescription.text.length).toBeLessThanOrEqual(1024);
    expect(partialFingerprints.primaryLocationLineHash).toMatch(/^[\da-f]{16}:1$/);
  }
  const [first, second] = results.map(({ locations }: any) => locations[0].physicalLocation);
  expect(first.region).toEqual({ startLine: 2, startColumn: 2, endLine: 2, endColumn: 26 });
  expect(second.artifactLocation.uri).toBe('src/%5Bid%5D%20%231.ts');

  const many = { ...result, findings: Array(25_001).fill(result.findings[0]) };
  expect(JSON.parse(await renderResult(many, 'sarif', { tree })).runs[0].results).toHaveLength(25_000);
});

describe('secrets', () => {
  it.each(['markdown', 'github'] as const)('%s counts exposure findings without placing them', async (format) => {
    const text = await renderResult(resultOf([draft({ rule: 'exposure/secret', file: 'keys.ts' })]), format, { tree });
    expect(text).toContain('1 finding that must not be published');
    expect(text).not.toContain('keys.ts');
  });

  it('hides a line with an exposure finding from the frame of its neighbour, even an accepted one', async () => {
    const accepted = resultOf([draft({ rule: 'exposure/secret', line: 3 })]).findings;
    const text = await renderResult(
      resultOf([draft()], { accepted: [{ ...accepted[0], acceptedBy: 'baseline' }] }),
      'text',
      { tree },
    );
    expect(text).toContain('3 | (hidden');
    expect(text).not.toContain('b();');
  });

  const isHidden = (line: string) => codeExcerpt(line, { file: 'a.ts', line: 1 }, [])[0]!.hidden;

  // Put together here, so that this file holds nothing that looks like a credential.
  it.each([
    ['const password', " = 'hunter-two';"],
    ['  apiKey: process.env.KEY ??', ' "fallback-value",'],
    ['connect("postgres://app:', 'swordfish@db/app");'],
    ['send("ghp', `_${'a'.repeat(36)}");`],
    ['-----BEGIN RSA PRIVATE', ' KEY-----'],
    ['use("x7Kq2mZ9', 'pL4vN8rT1wB6yH3c");'],
    ['DB_PASSWORD', '=swordfish'],
    [`${' '.repeat(150)}"x7Kq2mZ9`, 'pL4vN8rT1wB6yH3c"'],
  ])('hides %s… with no finding to say so', (start, end) => {
    expect(isHidden(start + end)).toBe(true);
  });

  it.each([
    "import { createUserWithPasswordAndEmail } from '../services/authentication/v2/index';",
    'const token = await readToken(request);',
    "if (key === 'x') return;",
  ])('shows %s', (line) => {
    expect(isHidden(line)).toBe(false);
  });
});
