import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { contractSchema } from '../../src/config/risk-contract.ts';
import { tierOf } from '../../src/model/risk.ts';
import { openRepository } from '../../src/workspace/git.ts';
import { loadRiskPolicy } from '../../src/workspace/risk-policy.ts';
import { workingTree } from '../../src/workspace/tree.ts';
import { makeRepo, type Files } from '../support/repo.ts';

async function load(files: Files) {
  const repo = makeRepo();
  repo.write(files);
  return loadRiskPolicy(await workingTree(await openRepository(repo.dir)));
}

const contract = (riskTierRules: object, rest = {}) => ({
  'risk-policy.json': { version: '1', riskTierRules, ...rest },
});

test('the usual tiers rank by meaning and others as written; rule files and uncovered files are highest', async () => {
  const policy = await load({
    ...contract({ Low: ['docs', 'src/**', 'rules/**'], HIGH: './src/auth/', medium: ['src/**/*.ts', '!src/ui/**'] }),
    'layers.config.ts': "export { default } from './rules/house.ts';\n",
    'rules/house.ts': 'export default {};\n',
  });
  const tiers = {
    high: [
      'src/auth/.keys/a.ts',
      'README.md',
      'rules/house.ts',
      '.github/workflows/ci.yml',
      'docs/CODEOWNERS',
      'src/knip.json',
    ],
    medium: ['src/a.ts'],
    low: ['src/ui/a.ts', 'docs/a.md', 'rules/other.ts'],
  };
  for (const [name, files] of Object.entries(tiers)) {
    expect(files.map((file) => tierOf(policy, [file]).name)).toEqual(files.map(() => name));
  }
  const paths = fc.subarray(Object.values(tiers).flat());
  const rank = (files: string[]) => policy.tiers.indexOf(tierOf(policy, files));
  fc.assert(
    fc.property(paths, paths, (a, b) => rank([...a, ...b]) === Math.min(rank(a), rank(b))),
    { seed: 10 },
  );

  expect(tierOf(await load(contract({ red: ['db/**'], green: ['**'] })), ['a', 'db/b']).name).toBe('red');
  const none = await load({});
  expect([tierOf(none, ['src/a.ts']).name, tierOf(none, ['risk-policy.json']).name]).toEqual(['low', 'high']);
});

test('reads a contract as editors save it', async () => {
  const text =
    '\uFEFF{\r\n  // Ours\r\n  "version": 1,\r\n  "riskTierRules": { "high": ["a/**",], "low": ["**"] },\r\n}';
  expect(tierOf(await load({ 'risk-policy.json': text }), ['a/b']).name).toBe('high');
});

test.each<[Files, string]>([
  [contract({ high: [] }, { mergePolicy: { hihg: {} } }), 'has no tier "hihg". Did you mean "high"?'],
  [contract({ high: [] }, { mergePolicy: { high: { requiredCheck: [] } } }), 'Did you mean "requiredChecks"?'],
  [contract({ high: [], High: [] }), 'A tier is named twice'],
  [contract({}), 'Name at least one tier'],
  [contract({ low: ['**'] }, { version: '2' }), 'upgrade entropy-gc'],
  [
    { 'risk-policy.json': '{ "riskTierRules": {\n"high": ["a"],\n"high": [] } }' },
    'risk-policy.json:3: "high" is given twice',
  ],
  [{ 'risk-policy.json': '' }, 'Not valid JSON'],
  [{ 'risk-policy.json': '['.repeat(100_000) }, 'Nested more than 50 levels'],
  [{ 'risk-policy.json': Buffer.from('\uFEFF{}', 'utf16le') }, 'Save it as UTF-8'],
  [{ 'Risk-Policy.json': '{}' }, 'a regular file named risk-policy.json'],
])('refuses a faulty contract, %#', async (files, cause) => {
  await expect(load(files)).rejects.toThrow(cause);
});

test('the shipped JSON schema is that of the loader, and accepts the contracts in the docs', async () => {
  const schema = z.toJSONSchema(contractSchema, { io: 'input', target: 'draft-7' });
  // After a change to the loader, "npx vitest run tests/workspace/risk-policy -u" rewrites the file.
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot('../../risk-policy.schema.json');
  const validate = new Ajv({ strict: false }).compile(schema);
  const examples = [...readFileSync('docs/gate.md', 'utf8').matchAll(/```json\n([^`]*riskTierRules[^`]*)```/g)];
  expect(examples.length).toBeGreaterThan(1);
  for (const [, text] of examples) {
    expect(validate(JSON.parse(text))).toBe(true);
    expect((await load({ 'risk-policy.json': text })).written).toBe(true);
  }
  expect(validate({ version: '1', riskTierRules: { high: [1] } })).toBe(false);
});
