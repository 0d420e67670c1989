import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

export const CLI = path.resolve(import.meta.dirname, '../../dist/entropy.cjs');

/** Text by path. An object is written as JSON, and null deletes the file. */
export type Files = Record<string, string | Buffer | object | null>;

/** No token, CI setting or git configuration of the machine reaches a test. */
export const TEST_ENV = {
  PATH: process.env.PATH,
  HOME: process.env.HOME,
  TMPDIR: tmpdir(),
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
};

export const tempDir = () => mkdtempSync(path.join(tmpdir(), 'repo-'));

/** Starts the built CLI. It does not block, so servers in the test's own process can answer it. */
export function startEntropy(args: string[], { cwd = tmpdir(), env = {}, input = '' } = {}) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd, env: { ...TEST_ENV, ...env } });
  const seen = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (seen.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (seen.stderr += text));
  child.stdin.end(input);
  const done = new Promise<{ code: number | null; stdout: string; stderr: string; json: () => any }>((resolve) =>
    child.on('close', (code) => resolve({ code, ...seen, json: () => JSON.parse(seen.stdout) })),
  );
  return { child, seen, done };
}

/** A real git repository. Any files given are committed, at a date long past. */
export function makeRepo(files: Files = {}, dir = tempDir()) {
  const run = (args: string[], env = {}) =>
    execFileSync('git', args, { cwd: dir, encoding: 'utf8', env: { ...TEST_ENV, ...env }, stdio: 'pipe' }).trim();
  const repo = {
    dir,
    git: (...args: string[]) => run(args),
    read: (file: string) => readFileSync(path.join(dir, file), 'utf8'),
    has: (file: string) => existsSync(path.join(dir, file)),
    write(changes: Files) {
      for (const [file, content] of Object.entries(changes)) {
        const target = path.join(dir, file);
        mkdirSync(path.dirname(target), { recursive: true });
        if (content === null) rmSync(target);
        else if (typeof content === 'string' || Buffer.isBuffer(content)) writeFileSync(target, content);
        else writeFileSync(target, `${JSON.stringify(content, null, 2)}\n`);
      }
    },
    commit(changes: Files = {}, message = 'Change', date = '2024-01-01T12:00:00Z') {
      repo.write(changes);
      run(['add', '-A']);
      run(['commit', '-q', '--allow-empty', '-m', message], { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date });
      return run(['rev-parse', 'HEAD']);
    },
    entropy: (args: string[], options = {}) => startEntropy(args, { cwd: dir, ...options }).done,
    scan: async (...args: string[]) => (await repo.entropy(['scan', '--format', 'json', ...args])).json(),
  };
  run(['init', '-q', '-b', 'main']);
  writeFileSync(path.join(dir, '.git/config'), '[user]\nname = Test\nemail = test@example.com\n', { flag: 'a' });
  writeFileSync(path.join(dir, '.git/info/exclude'), 'node_modules\n');
  if (Object.keys(files).length > 0) repo.commit(files, 'Start');
  return repo;
}

/** The package.json of a small private application. */
export const app = (fields = {}) => ({ name: 'app', private: true, type: 'module', main: 'src/index.ts', ...fields });

/** `file symbol` for each finding of a rule or family, sorted, so that a stray finding fails the comparison. */
export const found = (report: { findings: any[] }, rule: string) =>
  report.findings
    .filter((finding) => finding.rule === rule || (rule.endsWith('/') && finding.rule.startsWith(rule)))
    .map((finding) => [finding.file, finding.symbol].filter(Boolean).join(' '))
    .sort();

/** The text of a `layers.config.ts`. */
export const settingsText = (settings: object) => `export default ${JSON.stringify(settings)};\n`;

/** `amount` generated lines. */
export const linesOf = (amount: number, line: (at: number) => string) =>
  Array.from({ length: amount }, (_, at) => line(at)).join('\n');

/** The names of the branches under `entropy/`, here or on the stand-in. */
export const ourBranches = (repo: { git(...args: string[]): string }) =>
  repo.git('for-each-ref', '--format=%(refname:short)', 'refs/heads/entropy/').split('\n').filter(Boolean);
