import { describe, beforeAll, expect, test } from 'vitest';
import { app, makeRepo } from '../support/repo.ts';
import { lines, planned, slugify } from './support.ts';

let plan: Awaited<ReturnType<typeof planned>>;

describe('duplicates and pass-throughs', () => {
  const total = (name: string) =>
    lines(
      `function ${name}(items) {`,
      '  let sum = 0;',
      '  for (const item of items) {',
      '    if (item.owner !== import.meta.url) throw new RangeError(`Too many of ${item.name}`);',
      '    sum += item.price * item.count * (item.taxed ? 1.2 : 1);',
      '  }',
      "  console.log(items.map((item) => item.name.trim().toUpperCase()).join(', '));",
      '  return Math.round(sum * 100) / 100;',
      '}',
    );

  beforeAll(async () => {
    plan = await planned(
      makeRepo({
        'package.json': app({ main: 'src/index.js' }),
        'src/index.js': lines(
          ...['text', 'posts', 'cart', 'order', 'caller'].map((name) => `import { ${name} } from './${name}.js';`),
          "import { save } from './store.js';",
          'console.log(text(), posts, cart, order, caller, save(1, 2));',
        ),
        'src/text.js': `export ${slugify('text')}`,
        'src/posts.js': `// Copyright Acme\n\n${slugify('toSlug', { word: 'part' })}\nexport const posts = { toSlug, url: toSlug('a') };\n`,
        'src/cart.js': `${total('total')}export const cart = total([]);\n`,
        'src/order.js': `${total('total')}export const order = total([]);\n`,
        'src/store.js': lines('export function save(key, value) {', '  return { key, value };', '}'),
        'src/wrapper.js': lines(
          "import { save } from './store.js';",
          '',
          'export function persist(key, value) {',
          '  return save(key, value);',
          '}',
        ),
        'src/caller.js': lines(
          'import {persist} from "./wrapper.js"',
          '',
          'export const caller = () => persist(1, 2) ?? 0',
        ),
      }),
    );
  });

  test('a renamed copy gives way to an import', () => {
    expect(plan.text('src/posts.js')).toBe(
      lines(
        '// Copyright Acme',
        '',
        "import { text } from './text.js';",
        '',
        "export const posts = { toSlug: text, url: text('a') };",
      ),
    );
    expect(plan.text('src/text.js')).toBeUndefined();
  });

  test('copies that mean something else in each file stay', () => {
    expect([plan.text('src/cart.js'), plan.text('src/order.js')]).toEqual([undefined, undefined]);
    expect(plan.refusal('src/cart.js') ?? plan.refusal('src/order.js')).toMatch(/depends on the file/);
  });

  test("a pass-through's callers call its target, in their own style", () => {
    expect(plan.text('src/caller.js')).toBe(
      lines('import {save} from "./store.js"', '', 'export const caller = () => save(1, 2) ?? 0'),
    );
    expect(plan.text('src/wrapper.js')).toBeNull();
  });
});

describe('architecture', () => {
  beforeAll(async () => {
    plan = await planned(
      makeRepo({
        'package.json': app(),
        'tsconfig.json': { compilerOptions: { module: 'preserve', verbatimModuleSyntax: true } },
        'layers.config.ts': `export default {
          layers: ['types', 'service', 'ui'].map((name) => ({ name, paths: ['src/' + name] })),
          domains: ['src/domains/*'],
        };`,
        'src/index.ts': lines(
          "import { mail } from './service/mail';",
          "import { banner } from './ui/banner';",
          "import { bill } from './domains/billing';",
          "import { greet } from './domains/users';",
          "import { draw } from './shapes';",
          "import { Tree } from './tree';",
          "import { deep } from './chain/a';",
          "import { far } from './stars/a';",
          "import { post } from './domains/posts';",
          "import { tag } from './domains/tags';",
          'console.log(far, post, tag);',
          'console.log(mail, banner, bill, greet, draw, Tree, deep);',
        ),
        'src/types/user-id.ts': lines('export type UserId = string;'),
        'src/service/mail.ts': lines(
          "import type { BannerOptions } from '../ui/banner';",
          '',
          'export const mail = (options: BannerOptions) => options.tone;',
        ),
        'src/ui/banner.ts': lines(
          "import type { UserId } from '../types/user-id';",
          '',
          "type Tone = 'loud' | 'soft';",
          '',
          '/** How a banner looks. */',
          'export interface BannerOptions {',
          '  tone: Tone;',
          '  user: UserId;',
          '}',
          '',
          'export const banner = (options: BannerOptions) => options.user;',
        ),
        'src/domains/users/index.ts': lines("export { greet } from './greet';"),
        'src/domains/users/greet.ts': lines("export const greet = () => 'hi';"),
        'src/domains/billing/index.ts': lines(
          "import { greet } from '../users/greet'; // why",
          'export const bill = () => greet() + 1;',
        ),
        'src/shapes/index.ts': lines("export { draw } from './draw';", "export { area } from './area';"),
        'src/shapes/draw.ts': lines("import { area } from './index';", 'export const draw = () => area() + 1;'),
        'src/shapes/area.ts': lines('export const area = () => 1;'),
        'src/tree.ts': lines("import { leaf } from './leaf';", 'export class Tree {', '  top = () => leaf(this);', '}'),
        'src/leaf.ts': lines(
          "import { type Tree } from './tree';",
          'export const leaf = (tree: Tree): unknown => [tree];',
        ),
        'src/domains/posts/index.ts': lines("export { post } from './post';"),
        'src/domains/posts/post.ts': `${slugify('toSlug', { fallback: 'basename(title)' })}export const post = toSlug('a');\nimport { basename } from 'node:path';\n`,
        'src/domains/tags/index.ts': lines("export { tag } from './tag';"),
        'src/domains/tags/tag.ts': `import { basename } from 'node:path';\n\n${slugify('toSlug', { fallback: 'basename(title)' })}\nexport const tag = toSlug('b');\n`,
        'src/stars/a.ts': lines("export * from './b';"),
        'src/stars/b.ts': lines("export * from './c';"),
        'src/stars/c.ts': lines("export * from './d';"),
        'src/stars/d.ts': lines('export const far = 1;'),
        'src/chain/a.ts': lines("export { deep } from './b';"),
        'src/chain/b.ts': lines("export { deep } from './c';"),
        'src/chain/c.ts': lines("export { inner as deep } from './d';"),
        'src/chain/d.ts': lines('export const inner = 1;'),
      }),
    );
  });

  test('a type moves down with its comment, its parts and its imports', () => {
    expect(plan.text('src/types/banner-options.ts')).toBe(
      lines(
        "import type { UserId } from './user-id';",
        '',
        "export type Tone = 'loud' | 'soft';",
        '',
        '/** How a banner looks. */',
        'export interface BannerOptions {',
        '  tone: Tone;',
        '  user: UserId;',
        '}',
      ),
    );
    const taken = "import type { BannerOptions } from '../types/banner-options';";
    expect(plan.text('src/ui/banner.ts')).toBe(
      lines(taken, '', 'export const banner = (options: BannerOptions) => options.user;'),
    );
    expect(plan.text('src/service/mail.ts')).toBe(
      lines(taken, '', 'export const mail = (options: BannerOptions) => options.tone;'),
    );
  });

  test("an import goes through the domain's index", () => {
    expect(plan.text('src/domains/billing/index.ts')).toMatch(/^import \{ greet \} from '..\/users'; \/\/ why\n/);
  });

  test('a cycle is cut by passing a barrel by, or by import type', () => {
    expect(plan.text('src/shapes/draw.ts')).toMatch(/^import \{ area \} from '.\/area';\n/);
    expect(plan.text('src/shapes/index.ts')).toBe(lines("export { draw } from './draw';"));
    expect(plan.text('src/leaf.ts')).toMatch(/^import type \{ Tree \} from '.\/tree';\n/);
  });

  test('copies in two domains move to a file that both may import', () => {
    const body = slugify('toSlug', { fallback: 'basename(title)' });
    expect(plan.text('src/domains/to-slug.ts')).toBe(`import { basename } from 'node:path';\n\nexport ${body}`);
    expect(plan.text('src/domains/tags/tag.ts')).toBe(
      lines("import { toSlug } from '../to-slug';", '', "export const tag = toSlug('b');"),
    );
  });

  test('a chain of re-exports becomes one', () => {
    expect(['a', 'b', 'c'].map((name) => plan.text(`src/stars/${name}.ts`))).toEqual([
      lines("export * from './d';"),
      null,
      null,
    ]);
    expect(['a', 'b', 'c'].map((name) => plan.text(`src/chain/${name}.ts`))).toEqual([
      lines("export { inner as deep } from './d';"),
      null,
      null,
    ]);
  });
});

test("links follow a rename, and a rule's own edits are applied", async () => {
  const repo = makeRepo({
    'package.json': app({ main: 'src/index.js' }),
    'layers.config.ts': `export default { custom: [
      { id: 'no-is-nil', pattern: 'isNil($VALUE)', rewrite: '$VALUE == null', message: 'Needless.', fix: 'Compare.' },
    ] };`,
    'src/index.js': `\uFEFF${lines("import { isNil } from './nil.js';", '', "console.log('é', isNil(process.pid));")}`,
    'src/nil.js': lines('export const isNil = (value) => value === null || value === undefined;'),
    'docs/index.md': `\uFEFF${lines('Café: [set-up](./setup.md#start), [lost](lost.md) and `docs/setup.md`.')}`,
    'docs/setup.md': lines('# Start', '', 'Install it, then run it.'),
  });
  repo.git('mv', 'docs/setup.md', 'docs/begin.md');
  repo.commit();
  repo.git('mv', 'docs/begin.md', 'docs/first-steps.md');
  repo.commit();
  const { text } = await planned(repo);
  expect(text('docs/index.md')).toBe(
    `\uFEFF${lines('Café: [set-up](./first-steps.md#start), [lost](lost.md) and `docs/first-steps.md`.')}`,
  );
  expect(text('src/index.js')).toBe(`\uFEFF${lines("console.log('é', process.pid == null);")}`);
  expect(text('src/nil.js')).toBeNull();
});
