import { generateKeyPairSync } from 'node:crypto';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { expect, it } from 'vitest';
import { credentialsIn, CUES } from '../../src/rules/exposure/credentials.ts';
import { noise, token } from './made-up.ts';
import { checkTables, having } from './tables.ts';

const key = generateKeyPairSync('ec', { namedCurve: 'P-256' })
  .privateKey.export({ type: 'pkcs8', format: 'pem' })
  .toString();
const password = noise(14, 'password');
const home = (root: string) => `/${root}/mvogel/projects/shop`;

const SAMPLES = {
  aws: `AKIA${noise(16).toUpperCase()}`,
  privatekey: key,
  npm: `npm_${noise(36)}`,
  basicauth: `https://ci:${password}@git.acme.io`,
  'database-connection-string': `postgres://app:${password}@db.acme.io/shop`,
  slack: `xoxb-${9081726354}-${noise(24)}`,
  sendgrid: `SG.${noise(22)}.${noise(43)}`,
  shopify: `shpat_${noise(32)}`,
  github: token,
  gitlab: `glpat-${noise(20)}`,
  grafana: `glc_${noise(40)}`,
  openai: `sk-${noise(20)}T3BlbkFJ${noise(20)}`,
  anthropic: `sk-ant-api03-${noise(93)}AA`,
  groq: `gsk_${noise(52)}`,
  huggingface: `hf_${noise(34).replace(/\d/g, 'q')}`,
  linear: `lin_api_${noise(40)}`,
  notion: `ntn_${90817263541}${noise(35)}`,
  '1password': `ops_${btoa(JSON.stringify({ secretKey: noise(90) }))}`,
  'hashicorp-vault': `hvs.${noise(95)}`,
  vercel: `vcp_${noise(40)}`,
  databricks: `dapi${Buffer.from(noise(16)).toString('hex')}`,
  docker: `dckr_pat_${noise(27)}`,
  figma: `figd_${noise(40)}`,
  stripe: `sk_live_${noise(24)}`,
};

it.each(Object.entries(SAMPLES))('finds a credential of the kind %s behind its cue', (kind, value) => {
  expect(credentialsIn(`a = "${value}"`).map((found) => found.kind)).toContain(kind);
});

it("has a cue for each of the library's scanners that reads text", () => {
  const kinds = rules.map(({ meta }) => meta.id.replace('@secretlint/secretlint-rule-', ''));
  // A Google service account's file is found by the private key in it.
  expect(kinds.sort()).toEqual([...Object.keys(CUES), 'gcp', 'filter-comments'].sort());
});

const { output } = checkTables(
  {
    'exposure/secret': {
      file: '.env',
      valid: {
        placeholders: `A=ghp_${'x'.repeat(36)}\nB=AKIAIOSFODNN7EXAMPLE\nC=xoxb-your-bot-token\nD=ghp_${'1234567890'.repeat(3)}abcdef`,
        'stand-in passwords':
          'A=postgres://app:password@db.acme.io/x\nB=mysql://app:${PASSWORD}@db.acme.io/x\nC=https://me:secret@acme.io',
        'a local database': `A=postgres://app:${password}@localhost:5432/x\nB=postgres://app:${password}@db/x`,
        'the name of a key': '-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----',
      },
      invalid: {
        'a token in code': [
          { 'a.ts': `\nconst a = '${token}';` },
          { line: 2, column: 12, severity: 'error', symbol: 'github' },
        ],
        'files that are otherwise exempt': [
          {
            'a.generated.js': `// ${token}`,
            'a.md': token,
            'a.test.ts': `// ${token}`,
            'fixtures/a.json': token,
            'vendor/a.js': `'${token}'`,
          },
          {},
          {},
          {},
          {},
          {},
        ],
        'a private key, with all its lines': [{ 'a.pem': key.replaceAll('\n', '\r\n') }, { line: 1, endLine: 5 }],
        'a database URL': [`URL=${SAMPLES['database-connection-string']}`, { message: having('database URL') }],
        'an AWS secret key': [`AWS_SECRET_ACCESS_KEY=${noise(40)}`, { column: 23 }],
        "a token where other rules quote: a title, a link and a call's literal": [
          {
            'a.md': `[a](${token}.md)`,
            'a.test.ts': `it.only('${token}', () => {});`,
            'b.ts': `function f(a) {}\n${`f('${SAMPLES.aws}');`.repeat(3)}`,
          },
          {},
          {},
          {},
          {},
          {},
        ],
      },
    },
    'exposure/personal-path': {
      valid: {
        placeholders:
          "use('/home/user/projects/a', '/Users/yourname/a', 'C:\\\\Users\\\\Public\\\\a', '/home/runner/work/a');",
        'a container': { 'run.sh': `docker exec app ls ${home('home')}` },
        'sample output': { 'a.md': `~~~\nLoading config from ${home('Users')}\n~~~` },
        'URLs and routes': `use('https://acme.io${home('home')}', './pages${home('home')}', '/home/settings/profile');`,
        'a test': { 'a.test.ts': `use('${home('Users')}');` },
      },
      invalid: {
        'a file, once': [`use('${home('Users')}', '${home('home')}');`, { message: having('the first of 2') }],
        'a stock name in code that runs': [`use('${home('Users').replace('mvogel', 'alice')}');`],
        'Windows, in JSON': [{ 'a.json': JSON.stringify(['C:', 'Users', 'mvogel', 'shop'].join('\\')) }],
      },
    },
  },
  { settings: { rules: { 'design/unused-option': 'info' } } },
);

it('shows no value in any finding', () => {
  for (const value of [token, password, SAMPLES.aws, key.split('\n')[1], 'mvogel'])
    expect(output()).not.toContain(value);
});
