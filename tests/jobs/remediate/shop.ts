import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { app, makeRepo, settingsText, tempDir, type Files } from '../../support/repo.ts';

export const FAULTY =
  "import { currency } from '../ui/labels.js';\n\nexport function price(cents) {\n  return `${cents / 100} ${currency}`;\n}\n";
export const FIXED = 'export function price(cents) {\n  return `${cents / 100} EUR`;\n}\n';

export const testOf = (cents: number, text: string) => `import assert from 'node:assert';
import { test } from 'node:test';
import { price } from '../src/core/price.js';

test('shows ${cents} cents', () => {
  assert.equal(price(${cents}), '${text}');
});
`;

export const settings = (rest = {}) =>
  settingsText({
    layers: ['core', 'ui'].map((name) => ({ name, paths: [`src/${name}/**`] })),
    verify: ['node --test'],
    ...rest,
  });

/** `core` imports from `ui`, against the layer order, which no refactor can mend. */
export function makeShop(files: Files = {}) {
  return makeRepo({
    '.gitignore': '.env\n',
    '.env': 'DATABASE_URL=postgres://production\n',
    'package.json': app({ main: 'src/index.js' }),
    'layers.config.ts': settings(),
    'src/index.js':
      "import { price } from './core/price.js';\nimport { currency } from './ui/labels.js';\n\nconsole.log(price(100), currency);\n",
    'src/core/price.js': FAULTY,
    'src/ui/labels.js': "export const currency = 'EUR';\n",
    'test/price.test.js': testOf(150, '1.5 EUR'),
    ...files,
  });
}

/** What a scripted agent does on one run: write files, print, run a shell command, or never end. */
export interface Move {
  write?: Record<string, string | null>;
  print?: string;
  shell?: string;
  hang?: boolean;
}

const SCRIPT = `
const fs = require('node:fs');
const log = __dirname + '/runs.json';
const runs = fs.existsSync(log) ? require(log) : [];
const moves = require('./moves.json');
const move = moves[runs.length] ?? moves.at(-1);
const shown = move.shell && require('node:child_process').execSync(move.shell, { encoding: 'utf8' });
const seen = { task: fs.readFileSync(0, 'utf8'), env: process.env, files: fs.readdirSync('.'), pid: process.pid, shown };
fs.writeFileSync(log, JSON.stringify([...runs, seen]));
for (const [file, text] of Object.entries(move.write ?? {})) text === null ? fs.rmSync(file) : fs.writeFileSync(file, text);
console.log(move.print ?? 'Done. Every criterion is met.');
if (move.hang) setInterval(() => {}, 1000);
`;

/** An agent that makes these moves, one a run, and then repeats the last. */
export function scriptedAgent(...moves: Move[]) {
  const dir = tempDir();
  const log = path.join(dir, 'runs.json');
  writeFileSync(path.join(dir, 'agent.cjs'), SCRIPT);
  writeFileSync(path.join(dir, 'moves.json'), JSON.stringify(moves));
  return {
    command: `node ${path.join(dir, 'agent.cjs')}`,
    runs: (): any[] => (existsSync(log) ? JSON.parse(readFileSync(log, 'utf8')) : []),
  };
}

export const FIX: Move = { write: { 'src/core/price.js': FIXED } };

export const causesOf = (report: any) =>
  report.steps.map(({ role, failures }: any) => [role, ...failures.map(({ cause }: any) => cause)].join(' '));

export async function fingerprintIn(repo: ReturnType<typeof makeShop>): Promise<string> {
  return (await repo.scan()).findings.find(({ rule }: any) => rule === 'layers/direction').fingerprint;
}
