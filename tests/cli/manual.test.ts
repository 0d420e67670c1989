import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { commands } from '../../src/cli/command-list.ts';
import { evaluateSettings } from '../../src/workspace/evaluate-settings.ts';
import { app, found, makeRepo, startEntropy, TEST_ENV } from '../support/repo.ts';

const pages = [
  'README.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const blocksOf = (page: string, language: string) =>
  [...readFileSync(page, 'utf8').matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, 'gm'))].map(
    (match) => match[1]!,
  );
const helpOf = async (...words: string[]) => (await startEntropy([...words, '--help']).done).stdout;

/** The help of every command and subcommand, by its words. */
async function allHelp() {
  const help = new Map<string, string>();
  for (const { name } of commands) {
    help.set(name, await helpOf(name));
    const listed = /^Commands:\n([^]*?)(\n\n|$(?![^]))/m.exec(help.get(name)!)?.[1] ?? '';
    for (const [, sub] of listed.matchAll(/^ {2}(?!help)([a-z]+)/gm))
      help.set(`${name} ${sub}`, await helpOf(name, sub!));
  }
  return help;
}

test('every help has an example, and every command line in it or in the docs uses options that exist', async () => {
  const help = await allHelp();
  for (const [name, text] of help) expect(text, name).toMatch(/^Examples?:\n.*entropy /m);
  const lines = [
    ...pages.flatMap((page) => blocksOf(page, 'sh')),
    ...[...help.values()].map((text) => text.split(/^Example/m)[1]!),
  ];
  const uses = [...lines.join('\n').matchAll(/\bentropy ([a-z]+)( [a-z]+)?([^#|\n]*)/g)];
  expect(uses.length).toBeGreaterThan(50);
  for (const [line, name, sub, rest] of uses) {
    const text = help.get(name! + sub) ?? help.get(name!);
    expect(text, line).toBeDefined();
    const own = rest!.replace(/"[^"]*"|'[^']*'| -- .*/g, '');
    for (const option of own.match(/--[a-z-]+/g) ?? [])
      expect(text!.split(/^Example/m)[0] + help.get(name!)!, line).toContain(option);
  }
});

test('every settings example in the docs loads', async () => {
  const examples = pages
    .flatMap((page) => blocksOf(page, 'ts').map((text) => [page, text] as const))
    .filter(([, text]) => /^export default /m.test(text));
  expect(examples.length).toBeGreaterThan(10);
  for (const [page, text] of examples.filter(([each]) => each !== 'docs/rules.md')) {
    const source = { file: 'layers.config.ts', texts: { 'layers.config.ts': text }, pure: true };
    await expect(evaluateSettings(source), page).resolves.toHaveProperty('layers');
  }
});

test("the README's commands for a repository of your own all work", async () => {
  const repo = makeRepo({
    'package.json': app({ main: 'src/index.js' }),
    'src/index.js': 'export {};\n',
    'src/orphan.js': 'export const orphan = 1;\n',
  });
  const lines = blocksOf('README.md', 'sh')
    .join('')
    .match(/(?<=^npx entropy )[^#\n]*/gm)!;
  expect(lines.length).toBeGreaterThan(3);
  for (const line of lines) expect(await repo.entropy(line.trim().split(' ')), line).toMatchObject({ code: 0 });
  expect(repo.git('branch', '--list', 'entropy/*')).toContain('dead-code');
});

test('the API scans, and prints nothing', () => {
  const repo = makeRepo({
    'package.json': app(),
    'src/index.ts': 'export {};',
    'src/orphan.ts': 'export const orphan = 1;',
  });
  const program =
    "import { scan, defineConfig, defineRule } from 'entropy-gc'; console.log(JSON.stringify(await scan(process.argv[1])));";
  const output = execFileSync(process.execPath, ['--input-type=module', '-e', program, path.join(repo.dir, 'src')], {
    env: TEST_ENV,
    encoding: 'utf8',
  });
  expect(found(JSON.parse(output), 'dead/')).toEqual(['src/orphan.ts']);
});

test('an unknown command or option exits 2', async () => {
  for (const args of [['sacn'], ['scan', '--formt'], ['scan', '--format', 'xml']])
    expect((await startEntropy(args).done).code).toBe(2);
});
