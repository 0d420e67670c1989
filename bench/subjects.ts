import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';

export function git(cwd: string, ...args: string[]): string {
  const identity = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', '-c', 'core.hooksPath=/dev/null'];
  const env = { ...process.env, GIT_AUTHOR_DATE: '2024-01-01T00:00:00Z', GIT_COMMITTER_DATE: '2024-01-01T00:00:00Z' };
  return execFileSync('git', [...identity, ...args], { cwd, env, encoding: 'utf8', maxBuffer: 2 ** 28, stdio: 'pipe' });
}

function write(dir: string, file: string, text: string): void {
  mkdirSync(path.dirname(path.join(dir, file)), { recursive: true });
  writeFileSync(path.join(dir, file), text);
}

const LAYERS = ['types', 'repo', 'service', 'ui'];
const FILES_A_DOMAIN = 40;
const FUNCTIONS_A_FILE = 10;

/** Ten lines whose shape depends on the seed, so that few of them are clones of one another. */
function generatedFunction(name: string, call: string, seed: number): string {
  let state = seed;
  const pick = <Item>(items: Item[]): Item => items[((state = (state * 48_271) % 2_147_483_647) >> 8) % items.length]!;
  const term = (): string =>
    pick(['total', 'input', 'items.length', `${state % 97}`, 'Math.abs(total)', '(input - total)']);
  const operator = (): string => pick(['+', '-', '*', '%', '^', '&', '|', '<<', '>>', '/']);
  const expression = (): string => `${term()} ${operator()} ${term()} ${operator()} ${term()}`;
  const statement = (): string =>
    pick([
      () => `total += ${expression()};`,
      () => `if (${expression()} > ${term()}) total -= ${term()};`,
      () => `for (const item of items) total ^= item + ${term()};`,
      () => `items.push(${expression()});`,
      () => `total = Math.max(${expression()}, ${term()});`,
    ])();
  const body = [
    `const items = [${Array.from({ length: 3 }, () => `input ${operator()} ${pick(['2', 'input', '(input + 1)', '-input'])}`).join(', ')}];`,
    `let total = ${call};`,
    ...Array.from({ length: 4 }, statement),
    `return ${expression()};`,
  ];
  return `function ${name}(input: number): number {\n${body.map((line) => `  ${line}\n`).join('')}}\n`;
}

/** Domains of layered files, about 100 lines each, with one dead function in every fiftieth. */
function generate(dir: string, files: number): void {
  const place = (index: number): string =>
    `${LAYERS[Math.floor(((index % FILES_A_DOMAIN) * LAYERS.length) / FILES_A_DOMAIN)]}/part${index}`;
  const domains: string[] = [];
  for (let index = 0; index < files; index++) {
    const domain = `area${Math.floor(index / FILES_A_DOMAIN)}`;
    const isFirst = index % FILES_A_DOMAIN === 0;
    const names = Array.from({ length: FUNCTIONS_A_FILE }, (_, step) => `step${index}n${step}`);
    const calls = [
      isFirst ? 'input' : `step${index - 1}n${FUNCTIONS_A_FILE - 1}(input)`,
      ...names.map((name) => `${name}(input)`),
    ];
    const functions = names.map((name, step) =>
      generatedFunction(name, calls[step]!, (index * FUNCTIONS_A_FILE + step) * 7919 + 1),
    );
    const imports = isFirst
      ? ''
      : `import { step${index - 1}n${FUNCTIONS_A_FILE - 1} } from '../${place(index - 1)}';\n`;
    const dead = index % 50 === 7 ? `\nexport const spare${index} = ${index};\n` : '';
    write(
      dir,
      `src/domains/${domain}/${place(index)}.ts`,
      `${imports}\n${functions.slice(0, -1).join('\n')}\nexport ${functions.at(-1)}${dead}`,
    );
    if ((index + 1) % FILES_A_DOMAIN !== 0 && index + 1 !== files) continue;
    write(dir, `src/domains/${domain}/index.ts`, `export { ${names.at(-1)} as ${domain} } from './${place(index)}';\n`);
    domains.push(domain);
  }
  write(dir, 'src/index.ts', domains.map((domain) => `export { ${domain} } from './domains/${domain}';\n`).join(''));
  write(dir, 'package.json', '{ "name": "generated", "private": true, "type": "module", "main": "src/index.ts" }\n');
  write(dir, 'tsconfig.json', '{ "compilerOptions": { "module": "preserve", "strict": true, "noEmit": true } }\n');
  const layers = LAYERS.map((name) => ({ name, paths: [`src/**/${name}/**`] }));
  write(dir, 'layers.config.ts', `export default ${JSON.stringify({ layers, domains: ['src/domains/*'] })};\n`);
}

function unpack(dir: string, spec: string): void {
  const tarball = execFileSync('npm', ['pack', '--silent', spec], { cwd: dir, encoding: 'utf8' }).trim();
  execFileSync('tar', ['-xzf', tarball, '--strip-components=1'], { cwd: dir });
  for (const built of [tarball, 'dist']) rmSync(path.join(dir, built), { recursive: true, force: true });
}

/** Makes a throwaway git repository in `dir` from `generated:FILES`, `npm:PACKAGE` or the path of a repository. */
export function makeSubject(spec: string, dir: string): void {
  const [, kind, detail = ''] = /^(generated|npm):(.*)/.exec(spec) ?? [];
  mkdirSync(dir, { recursive: true });
  if (!kind) {
    if (!existsSync(spec)) throw new Error(`${spec} is neither a folder, generated:FILES nor npm:PACKAGE.`);
    git(dir, 'clone', '--quiet', path.resolve(spec), '.');
    return;
  }
  if (kind === 'npm') unpack(dir, detail);
  else generate(dir, Number(detail));
  git(dir, 'init', '--quiet', '-b', 'main');
  git(dir, 'add', '-A');
  git(dir, 'commit', '--quiet', '-m', 'Start');
}

/** Source files to edit, spread evenly over the repository. */
export function pickSources(dir: string, amount: number): string[] {
  const all = git(dir, 'ls-files', '-z').split('\0');
  const sources = all.filter(
    (file) => /(^|\/)(src|lib|packages)\/.*\.[jt]sx?$/.test(file) && !/test|spec|fixture|\.d\.ts$/i.test(file),
  );
  return Array.from({ length: amount }, (_, index) => sources[Math.floor(((index + 0.5) * sources.length) / amount)]!);
}
