import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { settingsSchema } from '../../src/config/schema.ts';
import { examineFile } from '../../src/scanners/parsing/examine.ts';
import { createScorer } from '../../src/scanners/score.ts';
import { PADDING, padding } from '../support/padding.ts';
import { app, found, makeRepo, settingsText } from '../support/repo.ts';

/** Real code to pad and to cut: our own model and workspace folders. */
const REAL = Object.fromEntries(
  ['model', 'workspace'].flatMap((folder) => {
    const dir = path.resolve(import.meta.dirname, '../../src', folder);
    const names = readdirSync(dir).filter((name) => name.endsWith('.ts'));
    return names.map((name) => [`src/${folder}/${name}`, readFileSync(path.join(dir, name), 'utf8')]);
  }),
);
const REAL_LINES = Object.values(REAL).join('').split('\n').length;

async function moduleOf(file: string, text: string) {
  const { role, code } = await examineFile({ file, layer: undefined, content: Buffer.from(text) }, [], 'scan');
  return { file, role, text, ...code! };
}

type Parsed = Awaited<ReturnType<typeof moduleOf>>;

function scoreModules(modules: Parsed[], findings: object[], isShipped = (_file: string, _name?: string) => true) {
  const project = {
    modules: new Map(modules.map((each) => [each.file, each])),
    settings: settingsSchema.parse({}),
    isShipped,
  };
  const { files, score } = createScorer(project as any, findings as any);
  return score(files);
}

describe('promises, on parsed code', () => {
  let real: Parsed[];
  beforeAll(async () => {
    real = await Promise.all(Object.entries(REAL).map(([file, text]) => moduleOf(file, text)));
  });
  const debtOf = (amount: number) => [{ rule: 'design/complexity', file: 'old.ts', line: 1, scale: amount }];

  test.each(Object.keys(PADDING))(
    'doubling the lines with live %s gains at most 2 points at any debt',
    async (kind) => {
      const pad = await moduleOf('src/pad.ts', padding(kind, REAL_LINES));
      fc.assert(
        fc.property(fc.integer({ min: 1, max: 5000 }), fc.subarray(real), (amount, modules) => {
          const [before, after] = [modules, [...modules, pad]].map((each) => scoreModules(each, debtOf(amount)));
          expect(after!.value - before!.value).toBeLessThanOrEqual(2);
          expect(after!.debt).toBe(before!.debt);
        }),
        { seed: 7, numRuns: 100 },
      );
    },
  );

  test('copies, tests, generated files and unshipped code add no size', async () => {
    const [half, rest] = [real.slice(0, 20), real.slice(20)];
    const as = (modules: Parsed[], name: (file: string) => string, header = '') =>
      Promise.all(modules.map(({ file, text }) => moduleOf(name(file), header + text)));
    const added = await Promise.all([
      as(half, (file) => `copy/${file}`),
      as(rest, (file) => file.replace(/\.ts$/, '.test.ts')),
      as(rest, (file) => `made/${file}`, '// @generated\n'),
      as(rest, (file) => `dead/${file}`),
      as(rest, (file) => `idle/${file}`),
    ]);
    const isShipped = (file: string, name?: string) => !file.startsWith('dead/') && !(name && file.startsWith('idle/'));
    const { shapes } = scoreModules(half, []);
    expect(scoreModules([...half, ...added.flat()], [], isShipped).shapes).toBeLessThanOrEqual(shapes + 2);
    expect(scoreModules(real, []).shapes).toBeGreaterThan(shapes + 100);
  });

  test('fixing a finding never lowers the score, even by deleting all the code it is in', async () => {
    const declared = real.flatMap((module) => module.declarations.map((each) => ({ module, ...each })));
    const flagged = fc.shuffledSubarray(declared, { minLength: 1, maxLength: 40 });
    await fc.assert(
      fc.asyncProperty(flagged, fc.integer({ min: 1, max: 5000 }), fc.boolean(), async (places, amount, deletes) => {
        const findings = places.map(({ module, line }) => ({ rule: 'design/pass-through', file: module.file, line }));
        const { module, line, endLine } = places[0]!;
        const lines = module.text.split('\n');
        const fixed = await moduleOf(module.file, (deletes ? lines.fill('', line - 1, endLine) : lines).join('\n'));
        const before = scoreModules(real, [...findings, ...debtOf(amount)]);
        const modules = real.map((each) => (each === module ? fixed : each));
        const after = scoreModules(modules, [...findings.slice(1), ...debtOf(amount)]);
        expect(after.shapes).toBeGreaterThanOrEqual(before.shapes);
        expect(after.value).toBeGreaterThanOrEqual(before.value);
        expect(after.debt).toBe(before.debt - 2);
      }),
      { seed: 7, numRuns: 100 },
    );
  });
});

describe('through the command', () => {
  const crossing = (n: number) => `import { ui } from '../../../ui/ui.ts';\nexport const use${n} = ui + ${n};\n`;
  const uses = [0, 1, 2, 3, 4, 5].map((n) => `src/domains/${n < 4 ? 'cart' : 'mail'}/core/use${n}.ts`);
  const index = uses.map((file) => `export * from './${file.slice(4)}';\n`).join('');
  const layers = [
    { name: 'core', paths: ['src/**/core/**'] },
    { name: 'ui', paths: ['src/ui/**'] },
  ];
  const files = {
    'package.json': app({ workspaces: ['packages/*'] }),
    'packages/tidy/package.json': { name: 'tidy', main: 'index.ts' },
    'packages/tidy/index.ts': 'export const tidy = 1;\n',
    'layers.config.ts': settingsText({ layers, domains: ['src/domains/*'] }),
    CODEOWNERS: 'src/domains/cart/ @shop\npackages/ @tools\n',
    'src/index.ts': index,
    'src/ui/ui.ts': 'export const ui = 1;\n',
    'src/dead.ts': padding('functions', 60),
    ...Object.fromEntries(uses.map((file, n) => [file, crossing(n)])),
  };
  const debts = (scores: any[]) => Object.fromEntries(scores.map(({ name, debt }) => [name, debt]));

  test('the score is broken down, and padding, silencing and breaking gain nothing', async () => {
    const repo = makeRepo(files);
    const { score } = await repo.scan();
    expect(score).toMatchObject({ debt: 69, acceptedDebt: 0, formula: 1 });
    expect(score.value).toBeLessThan(95);
    expect(debts(score.categories)).toEqual({ layers: 60, dead: 9 });
    expect(debts(score.domains)).toEqual({ 'src/domains/cart': 40, 'src/domains/mail': 20 });
    expect(debts(score.layers)).toEqual({ core: 60, ui: 0 });
    expect(debts(score.workspaces)).toEqual({ '.': 69, 'packages/tidy': 0 });
    expect(score.owners).toMatchObject([
      { name: '@shop', debt: 40 },
      { name: '@tools', value: 100, grade: 'A' },
    ]);

    repo.write({ [uses[0]!]: `// entropy-ignore layers/direction: agreed\n${crossing(0)}` });
    expect((await repo.scan()).score).toEqual({ ...score, acceptedDebt: 10 });
    await repo.entropy(['baseline']);
    const silenced = await repo.scan();
    expect(silenced.findings).toEqual([]);
    expect(silenced.score).toEqual({ ...score, acceptedDebt: 69 });

    const pads = Object.keys(PADDING).filter((kind) => kind !== 'comments');
    repo.write({
      'src/index.ts': index + pads.map((_, n) => `export * from './pad${n}.ts';\n`).join(''),
      ...Object.fromEntries(pads.map((kind, n) => [`src/pad${n}.ts`, padding(kind, 200, n * 1000)])),
    });
    const padded = (await repo.scan()).score;
    expect(padded.value).toBeLessThanOrEqual(score.value);
    expect(padded.debt).toBeGreaterThanOrEqual(score.debt);

    repo.write({ 'src/dead.ts': `${files['src/dead.ts']}const = ;` });
    expect((await repo.scan()).score.value).toBeLessThan(padded.value);

    repo.write({ 'src/dead.ts': null });
    expect((await repo.scan()).score.value).toBeGreaterThan(padded.value);

    repo.write({ [uses[1]!]: 'export const = ;' });
    expect(await repo.scan()).toMatchObject({ complete: false, score: null });
  });

  test('a suppression is no explanation of a cast, and burying the code under dead files sheds no debt', async () => {
    const cast = 'export const cast = (value: number) => (value as any).length;\n';
    const repo = makeRepo({ ...files, 'src/index.ts': index + cast });
    const { score } = await repo.scan();
    repo.write({ 'src/index.ts': `${index}// entropy-ignore shortcuts/type-escape: the types are wrong\n${cast}` });
    expect((await repo.scan()).score).toEqual({ ...score, acceptedDebt: 1 });

    const chain = Array.from({ length: 25 }, (_, n) => [`src/pad/${n}.ts`, `import './${Math.max(0, n - 1)}.ts';\n`]);
    repo.write({ ...Object.fromEntries(chain), 'src/pad/0.ts': 'export {};\n' });
    const buried = await repo.scan();
    expect(found(buried, 'dead/')).toEqual(['package.json']);
    expect(buried.score.debt).toBeGreaterThan(score.debt);
  });

  test('--min-score, --max-debt and --ratchet fail a scan that has no errors', async () => {
    const settings = (more = {}) => settingsText({ layers, ...more });
    const repo = makeRepo({ ...files, 'layers.config.ts': settings({ rules: { 'layers/*': 'warning' } }) });
    const scan = (...args: string[]) => repo.entropy(['scan', '--format', 'json', ...args]);
    const { value } = (await scan()).json().score;
    expect((await scan('--min-score', String(value), '--max-debt', '69')).code).toBe(0);
    const low = await scan('--min-score', '99.5', '--max-debt', '68');
    expect([low.code, low.json().score.value]).toEqual([1, value]);
    expect(low.stderr).toMatch(/below the minimum of 99.5[^]*above the maximum of 68/);
    expect(await scan('--min-score', 'B')).toMatchObject({ code: 2, stderr: expect.stringContaining('0 to 100') });
    expect(await scan('--ratchet')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--ratchet origin/main'),
    });
    expect((await scan('--ratchet', 'main')).code).toBe(0);

    // Switching a rule off lowers the debt on both sides, so it cannot pay for the new dead file.
    repo.write({
      'layers.config.ts': settings({ rules: { 'layers/*': 'off' } }),
      'src/new.ts': 'export const a = 1;\n',
    });
    expect(await scan('--ratchet', 'main')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('rose to 14 from 9'),
    });

    repo.write({ 'layers.config.ts': settings({ rules: { 'layers/*': 'info' }, score: { minimum: 99 } }) });
    expect(await scan()).toMatchObject({ code: 1, stderr: expect.stringContaining('minimum of 99') });
  });
});
