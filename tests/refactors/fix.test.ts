import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { app, makeRepo, tempDir } from '../support/repo.ts';
import { lines } from './support.ts';

const withSpare = (name: string) => lines(`export const ${name} = 1;`, '', 'export function spare() {}');

/** An application in which each named module has one dead function. */
const modules = (...names: string[]) => ({
  'src/index.js': lines(...names.map((name) => `import { ${name} } from './${name}.js';`), `console.log(${names});`),
  ...Object.fromEntries(names.map((name) => [`src/${name}.js`, withSpare(name)])),
});

const manifest = (fields = {}) => app({ main: 'src/index.js', ...fields });

test('a dry run, narrowing, uncommitted work and bad input', async () => {
  const repo = makeRepo({
    'package.json': manifest(),
    ...modules('a', 'b', 'c', 'd'),
    'src/old/orphan.js': 'export const x = 1;\n',
  });
  repo.write({ 'src/c.js': `${withSpare('c')}// staged\n` });
  repo.git('add', '-A');
  repo.write({ 'src/d.js': `${withSpare('d')}// edited\n`, 'src/draft.js': 'export const draft = 1;\n' });
  const status = repo.git('status', '--short');

  const dry = await repo.entropy(['fix', '--dry-run']);
  expect(repo.git('status', '--short')).toBe(status);
  expect(dry.stdout.match(/^diff .*/gm)).toHaveLength(3);
  execFileSync('git', ['apply', '--check'], { cwd: repo.dir, input: dry.stdout });
  expect(dry.stderr).toMatch(/Would fix 3 findings[^]*Not fully verified[^]*src\/c.js has uncommitted changes/);

  const narrowed = await repo.entropy(['fix', '--rule', 'Dead/Export', 'a.js', 'old'], {
    cwd: path.join(repo.dir, 'src'),
  });
  expect(narrowed.code).toBe(0);
  expect(repo.git('status', '--short')).toBe(`M src/a.js\n${status}`);

  const [rule, missing] = await Promise.all([
    repo.entropy(['fix', '--rule', 'dead/exprt']),
    repo.entropy(['fix', 'nowhere']),
  ]);
  expect([rule.code, rule.stderr]).toEqual([2, expect.stringContaining('Did you mean "dead/export"?')]);
  expect([missing.code, missing.stderr]).toEqual([2, expect.stringContaining('does not exist')]);

  repo.write({ 'src/a.js': 'export function a( {' });
  const broken = await repo.entropy(['fix']);
  expect([broken.code, broken.stdout]).toEqual([2, expect.stringMatching(/nothing was changed[^]*src\/a.js/)]);
  expect(repo.has('src/old/orphan.js')).toBe(true);
});

test("the tests see the worktree's code and no secret, find the culprit, and leave nothing behind", async () => {
  const repo = makeRepo({
    '.gitignore': '.env\n',
    'package.json': app({
      main: undefined,
      workspaces: ['packages/*'],
      scripts: { test: 'node check.cjs', build: 'touch "$HOME/built"', lint: 'exit 1' },
    }),
    'check.cjs': `const fs = require('fs');
      fs.writeFileSync('litter', '');
      fs.writeFileSync('node_modules/kit/index.js', 'overwritten');
      const needed = fs.readFileSync(['node_modules/lib/src', 'b'].join('/') + '.j' + 's', 'utf8');
      process.exit(fs.existsSync('.env') || process.env.GITHUB_TOKEN || !needed.includes('spare') ? 1 : 0);`,
    'packages/lib/package.json': manifest({ name: 'lib' }),
    ...Object.fromEntries(Object.entries(modules('a', 'b', 'c')).map(([file, text]) => [`packages/lib/${file}`, text])),
  });
  repo.write({ '.env': 'KEY=1', 'node_modules/kit/index.js': 'original' });
  symlinkSync(path.join(repo.dir, 'packages/lib'), path.join(repo.dir, 'node_modules/lib'));

  const report = (await repo.entropy(['fix', '--format', 'json'], { env: { GITHUB_TOKEN: 'x' } })).json();

  expect(repo.git('status', '--short')).toBe('M packages/lib/src/a.js\n M packages/lib/src/c.js');
  expect(report.left).toMatchObject([
    { findings: [{ file: 'packages/lib/src/b.js' }], reason: expect.stringMatching(/npm run test/) },
  ]);
  expect(report.verified).toBe(true);
  expect(report.checks.map(({ name }) => name).slice(2)).toEqual(['npm run test']);
  expect(repo.read('node_modules/kit/index.js')).toBe('original');
  expect(repo.git('worktree', 'list').split('\n')).toHaveLength(1);
});

test('an old failure is no pass, and hides no new one; only tidy files are formatted', async () => {
  const repo = makeRepo({
    'package.json': manifest({ scripts: { format: 'prettier' }, devDependencies: { prettier: '3' } }),
    'layers.config.ts': `export default { verify: ['echo "FAIL old 12ms"; grep -q spare src/c.* || echo "FAIL new"; exit 1'] };`,
    ...modules('a', 'b', 'c'),
    'src/b.js': `${withSpare('b')}\nconsole.log(  1);\n`,
  });
  // It squeezes spaces, and marks any file that it finds without the dead function.
  const formatter = path.join(repo.dir, 'node_modules/.bin/prettier');
  mkdirSync(path.dirname(formatter), { recursive: true });
  writeFileSync(
    formatter,
    `#!/bin/sh\nshift 2\nfor f; do tr -s ' ' <"$f" >t; grep -q spare t || echo '// formatted' >>t; mv t "$f"; done\n`,
  );
  chmodSync(formatter, 0o755);

  const report = (await repo.entropy(['fix', '--format', 'json'])).json();

  expect([report.verified, report.checks.at(-1).outcome]).toEqual([false, 'failing-on-base']);
  expect(repo.read('src/a.js')).toBe(lines('export const a = 1;', '// formatted'));
  expect(repo.read('src/b.js')).toBe(lines('export const b = 1;', '', 'console.log(  1);'));
  expect(repo.read('src/c.js')).toBe(withSpare('c'));
});

test('an export that declaration files need stays, and nothing is written over work done meanwhile', async () => {
  const repo = makeRepo({
    'package.json': app(),
    'tsconfig.json': { compilerOptions: { module: 'preserve', declaration: true } },
    'src/index.ts': lines("import { make } from './make';", 'export const made = make();'),
    'src/make.ts': lines('export class Made {', '  private id = 1;', '}', 'export const make = () => new Made();'),
    'src/orphan.ts': lines('export const orphan = 1;'),
  });
  const report = (await repo.entropy(['fix', '--dry-run', '--format', 'json'])).json();
  expect(report.files.map(({ file }) => file)).toEqual(['src/orphan.ts']);
  expect(report.left).toMatchObject([{ reason: expect.stringMatching(/src.index.ts: TS40\d\d/) }]);

  repo.commit({ 'layers.config.ts': `export default { verify: ['echo "// new" >> ${repo.dir}/src/index.ts'] };` });
  const raced = await repo.entropy(['fix', '--rule', 'dead/file']);
  expect([raced.code, raced.stderr]).toEqual([2, expect.stringContaining('src/index.ts changed while')]);
  expect(repo.has('src/orphan.ts')).toBe(true);
});

test('a dependency goes only if the lockfile can follow with no other change', async () => {
  const names = ['kept', 'spare', 'hidden'];
  const repo = makeRepo({
    'package.json': manifest({
      scripts: { test: `node -e "require('hid' + 'den')"` },
      dependencies: Object.fromEntries(names.map((name) => [name, `file:vendor/${name}-1.0.0.tgz`])),
    }),
    'src/index.js': "import 'kept';\n",
    'vendor/.keep': '',
  });
  const env = { ...process.env, npm_config_cache: tempDir() };
  const npm = (...args: string[]) => execFileSync('npm', [...args, '--offline', '--silent'], { cwd: repo.dir, env });
  const sources = names.map((name) => {
    const dir = tempDir();
    writeFileSync(path.join(dir, 'package.json'), JSON.stringify({ name, version: '1.0.0' }));
    writeFileSync(path.join(dir, 'index.js'), '');
    return dir;
  });
  npm('pack', ...sources, '--pack-destination=vendor');
  npm('install', '--no-audit');
  const lockfile = readFileSync(path.join(repo.dir, 'package-lock.json'), 'utf8');
  const fix = async () => (await repo.entropy(['fix', '--format', 'json'], { env: { HOME: tempDir() } })).json();

  repo.commit({ 'package-lock.json': lockfile.replace('"name": "app"', '"name": "stale"') });
  expect(await fix()).toMatchObject({
    files: [],
    left: [{ reason: expect.stringMatching(/rewrites package-lock.json/) }, {}],
  });

  repo.commit({ 'package-lock.json': lockfile });
  const report = await fix();
  expect(report.fixed.map(({ symbol }) => symbol)).toEqual(['spare']);
  expect(report.left).toMatchObject([
    { findings: [{ symbol: 'hidden' }], reason: expect.stringMatching(/npm run test/) },
  ]);
  expect(repo.read('package-lock.json')).not.toContain('spare');
  npm('ci', '--dry-run');
});

test('says what is in the way when a package lies outside the repository, or a program is not installed', async () => {
  const repo = makeRepo({
    'package.json': manifest({
      scripts: { test: 'absent-runner || exit 1' },
      dependencies: { kept: 'file:../absent-kept.tgz', spare: 'file:../absent-spare.tgz' },
    }),
    'package-lock.json': { lockfileVersion: 3, packages: {} },
    'src/index.js': "import 'kept';\n",
    'src/orphan.js': 'export const orphan = 1;\n',
  });
  const { stdout } = await repo.entropy(['fix', '--format', 'json'], { env: { HOME: tempDir() } });
  expect(stdout).toContain('kept is installed from ../absent-kept.tgz, outside the repository.');
  expect(stdout).toContain('A program that it needs is not installed.');
});
