import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { app, makeRepo } from '../support/repo.ts';
import { slugify } from './support.ts';

const pick = fc.nat(1000);

const declaration = fc.record({
  form: fc.constantFrom('function', 'function', 'arrow', 'value', 'class', 'announced', 'forwarder', 'copy', 'print'),
  exported: fc.constantFrom('inline', 'inline', 'listed', 'no'),
  uses: fc.array(pick, { maxLength: 2 }),
  comment: fc.boolean(),
});

const link = fc.record({
  form: fc.constantFrom('named', 'named', 'named', 'namespace', 'bare', 'reexport', 'reexport', 'star', 'back'),
  module: pick,
  name: pick,
});

const module = fc.record({
  links: fc.array(link, { maxLength: 4 }),
  declarations: fc.array(declaration, { maxLength: 4 }),
  crlf: fc.boolean(),
});

const program = fc.record({
  modules: fc.array(module, { minLength: 3, maxLength: 7 }),
  taken: fc.array(fc.tuple(pick, pick), { minLength: 1, maxLength: 4 }),
});

type Program = typeof program extends fc.Arbitrary<infer Value> ? Value : never;

/** Every name is a function of one string, or a value; `show` prints either. A module imports earlier ones, but for `back`. */
function write({ modules, taken }: Program, dir: string) {
  const files: Record<string, string> = {};
  const offered: string[][] = [];
  const call = (name: string) => (/(^|\.)[fc]\d/.test(name) ? `${name}('Some text')` : `String(${name}.id ?? ${name})`);
  for (const [at, { links, declarations, crlf }] of modules.entries()) {
    const [head, body, scope, exported] = [[], [], [], new Set()] as [string[], string[], string[], Set<string>];
    for (const [index, { form, module, name }] of links.entries()) {
      const from = form === 'back' ? at + (module % (modules.length - at)) : module % Math.max(at, 1);
      const taken = offered[from]?.[name % offered[from].length];
      const source = `'./m${from}.js';`;
      if (from === at) continue;
      if (form === 'bare' || form === 'back' || !taken) {
        head.push(`import ${source}`);
      } else if (form === 'star') {
        head.push(`export * from ${source}`);
        for (const each of offered[from]) exported.add(each);
      } else if (form === 'namespace') {
        head.push(`import * as ns${index} from ${source}`);
        scope.push(`ns${index}.${taken}`);
      } else if (form === 'named' && !scope.includes(taken)) {
        head.push(`import { ${taken} } from ${source}`);
        scope.push(taken);
      } else if (form === 'reexport' && !exported.has(taken)) {
        head.push(`export { ${taken} } from ${source}`);
        exported.add(taken);
      }
    }
    for (const [index, { form, exported: how, uses, comment }] of declarations.entries()) {
      const id = `${at}_${index}`;
      const used = uses.flatMap((use) => scope[use % scope.length] ?? []);
      const value = [`'${id}'`, ...used.map(call)].join(' + ');
      const target = used.find((name) => /(^|\.)f\d/.test(name));
      const text = {
        function: `function f${id}(text) {\n  return text.length + ${value};\n}`,
        arrow: `const f${id} = (text) => text.length + ${value};`,
        forwarder: `function f${id}(text) {\n  return ${target ?? 'String'}(text);\n}`,
        copy: slugify(`c${id}`, { word: `w${index}`, fallback: `'${dir}'` }).trim(),
        value: `const v${id} = ${[`'${id}'`, ...used.filter((name) => /(^|\.)v\d/.test(name))].join(' + ')};`,
        class: `class K${id} {\n  static id = '${id}';\n}`,
        announced: `const v${id} = console.log('made', ${value}) ?? 1;`,
        print: `console.log('loaded', ${value});`,
      }[form];
      const name = /^\w+ (\w+)/.exec(text)?.[1];
      body.push(`${comment ? `// About ${name}.\n` : ''}${name && how === 'inline' ? 'export ' : ''}${text}`);
      if (name && how === 'listed') body.push(`export { ${name} };`);
      if (name) scope.push(name);
      if (name && how !== 'no') exported.add(name);
    }
    offered.push([...exported]);
    files[`${dir}/m${at}.js`] = `${[head.join('\n'), ...body].join('\n\n').trim()}\n`.replaceAll(
      '\n',
      crlf ? '\r\n' : '\n',
    );
  }
  const names = new Map(
    taken.flatMap(([module, name]) => {
      const from = modules.length - 1 - (module % 3);
      return offered[from].length > 0 ? [[offered[from][name % offered[from].length], from] as const] : [];
    }),
  );
  const imports = [...names].map(([name, from]) => `import { ${name} } from './m${from}.js';\n`);
  files[`${dir}/main.js`] = `${imports.join('')}console.log('main', ${[...names.keys()].map(call).join(', ')});\n`;
  return files;
}

// PROGRAMS and SEED make a longer run of it.
const [numRuns, seed] = [Number(process.env.PROGRAMS ?? 20), Number(process.env.SEED ?? 4)];

test('generated programs print the same after fix, and a second fix finds nothing', async () => {
  const dirs = Array.from({ length: numRuns }, (_, index) => `src/p${index}`);
  const programs = fc.sample(program, { numRuns, seed }).map((each, index) => write(each, dirs[index]));
  const repo = makeRepo({
    'package.json': app({ main: undefined }),
    'layers.config.ts': "export default { entries: ['src/*/main.js'] };",
    ...Object.assign({}, ...programs),
  });
  // One process loads them all. A cycle may make a program throw, and then it must throw alike.
  const script = `for (const dir of ${JSON.stringify(dirs)}) {
    console.log('==', dir);
    await import('./' + dir + '/main.js').catch((error) => console.log(error.name));
  }`;
  const output = () =>
    spawnSync(process.execPath, ['--input-type=module', '-e', script], { cwd: repo.dir }).stdout.toString();
  const before = output();
  expect(before.match(/^main/gm)!.length).toBeGreaterThan(numRuns * 0.8);

  const report = (await repo.entropy(['fix', '--format', 'json'])).json();

  expect(output()).toBe(before);
  expect(report.fixed.length).toBeGreaterThan(numRuns * 2);
  // The edits must be right by themselves, not merely caught when wrong.
  expect(report.left.filter(({ reason }) => reason.includes('type error'))).toEqual([]);
  repo.commit();
  expect((await repo.entropy(['fix', '--format', 'json'])).json().files).toEqual([]);
});
