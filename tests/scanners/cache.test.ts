import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { app, makeRepo, settingsText, type Files } from '../support/repo.ts';

const PLACES = ['src/low/a', 'src/low/b', 'src/high/a', 'src/high/c', 'test/d'];
const place = fc.constantFrom(...PLACES);

const edit = fc
  .tuple(place, fc.subarray(PLACES), fc.constantFrom('', 'debugger;', 'export const spare = Date.now();'))
  .map(([file, imports, extra]): Files => {
    const lines = imports.map(
      (to, n) =>
        `import { value as v${n} } from '${path.posix.relative(path.dirname(file), to).replace(/^(?!\.)/, './')}';`,
    );
    return {
      [`${file}.ts`]: `${lines.join('\n')}\nexport const value = () => [${imports.map((_, n) => `v${n}`)}];\n${extra}\n`,
    };
  });

const layers = ['low', 'high'].map((name) => ({ name, paths: [`src/${name}`] }));
const houseRule = { id: 'clock', pattern: 'Date.now()', message: 'Frozen time.', fix: 'Use the clock.' };
const settings = fc
  .constantFrom(
    {},
    { layers },
    { layers: layers.toReversed(), custom: [houseRule] },
    { rules: { 'shortcuts/*': 'off' }, entries: ['src/high'] },
  )
  .map((value): Files => ({ 'settings.ts': settingsText(value) }));

const manifest = place.map((file): Files => ({ 'package.json': app({ main: `${file}.ts` }) }));
const step = fc.oneof({ weight: 2, arbitrary: edit }, settings, manifest, fc.tuple(place, place));

test('after any edits, renames and changes of settings, a cache changes no result', async () => {
  const repo = makeRepo({
    'package.json': app({ main: 'src/low/a.ts' }),
    'layers.config.ts': "export { default } from './settings';",
    'settings.ts': 'export default {};',
    ...Object.assign({}, ...fc.sample(edit, { seed: 1, numRuns: 8 })),
  });
  const seen = new Set<string>();
  for (const change of fc.sample(step, { seed: 6, numRuns: 12 })) {
    if (!Array.isArray(change)) repo.write(change);
    else if (repo.has(`${change[0]}.ts`))
      repo.write({ [`${change[0]}.ts`]: null, [`${change[1]}.ts`]: repo.read(`${change[0]}.ts`) });
    repo.git('add', '-A');
    for (const command of [['lint', '--staged'], ['scan']]) {
      const [cached, fresh] = await Promise.all(
        [[], ['--no-cache']].map((flags) => repo.entropy([...command, '--format', 'json', ...flags])),
      );
      expect(cached!.json()).toEqual(fresh!.json());
      seen.add(fresh!.stdout);
    }
  }
  expect(seen.size).toBeGreaterThan(10);
});

test('an edit of the same size, in the same second as the commit, is seen, and the index is left alone', async () => {
  const repo = makeRepo({ 'a.ts': "import './b';", 'b.ts': '' });
  const index = readFileSync(path.join(repo.dir, '.git/index'));
  for (const [text, missing] of [
    ["import './c';", 1],
    ["import './b';", 0],
    ["import './d';", 1],
  ] as const) {
    repo.write({ 'a.ts': text });
    expect((await repo.scan()).findings).toHaveLength(missing);
  }
  expect(readFileSync(path.join(repo.dir, '.git/index'))).toEqual(index);
});

test('a cache that is corrupt, cut short or written by several at once is harmless', async () => {
  const repo = makeRepo({
    'package.json': app(),
    'src/index.ts': 'export {};',
    'src/orphan.ts': 'export const orphan = 1;',
  });
  const expected = await repo.scan('--no-cache');
  expect(repo.has('.git/entropy/cache')).toBe(false);
  expect(await Promise.all([repo.scan(), repo.scan(), repo.scan()])).toEqual([expected, expected, expected]);
  for (const spoil of [(text: string) => text.replaceAll('orphan', 'forged'), (text: string) => text.slice(0, -20)]) {
    const dir = path.join(repo.dir, '.git/entropy/cache');
    for (const name of readdirSync(dir))
      writeFileSync(path.join(dir, name), spoil(readFileSync(path.join(dir, name), 'latin1')), 'latin1');
    expect(await repo.scan()).toEqual(expected);
  }
  const indexes = path.join(repo.dir, '.git/entropy/indexes');
  for (const name of readdirSync(indexes)) writeFileSync(path.join(indexes, name), 'spoilt');
  expect(await repo.scan()).toEqual(expected);
});
