import fc from 'fast-check';
import { expect, it } from 'vitest';
import { settingsSchema } from '../../../src/config/schema.ts';
import { inferArchitecture } from '../../../src/jobs/init/infer/infer.ts';
import { bestOrder } from '../../../src/jobs/init/infer/layer-order.ts';
import { globMatcher } from '../../../src/workspace/globs.ts';

/** Each line is a file and the files that it imports. */
function infer(text: string, packages: string[] = []) {
  const rows = text
    .trim()
    .split('\n')
    .map((line) => line.trim().split(' '));
  const files = [...new Set(rows.flat())];
  const project: any = {
    settings: settingsSchema.parse({}),
    tree: { files: new Map(files.map((file) => [file, {}])) },
    modules: new Map(files.map((file) => [file, { file, role: file.includes('.config.') ? 'config' : 'source' }])),
    graph: {
      edgesFrom: (from: string) =>
        rows.filter((row) => row[0] === from).flatMap((row) => row.slice(1).map((to) => ({ from, to }))),
    },
    packageOf: (file: string) => ({ dir: packages.find((dir) => file.startsWith(`${dir}/`)) ?? '' }),
  };
  const inferred = inferArchitecture(project);
  for (const layer of inferred.layers) expect(files.filter(globMatcher(layer.paths))).toHaveLength(layer.files);
  return { ...inferred, order: inferred.layers.map(({ name }) => name).join(' ') };
}

it('finds the usual layers inside domains, and settles a tie by convention', () => {
  const domain = (name: string) =>
    `@/ui/page.tsx @/service/run.ts\n@/runtime/job.ts @/service/run.ts\n@/service/run.ts @/repo/db.ts src/providers/log.ts\n@/repo/db.ts @/types/row.ts @/config/env.ts\n`.replaceAll(
      '@',
      `src/domains/${name}`,
    );
  const wrongWay = (name: string) => `src/domains/${name}/service/run.ts src/domains/${name}/ui/page.tsx\n`;
  expect(infer(domain('cart') + domain('user') + wrongWay('cart') + wrongWay('user'))).toMatchObject({
    order: 'types config repo service runtime ui',
    domains: ['src/domains/*'],
    providers: ['src/providers/**'],
  });
});

it('lets the imports overrule convention', () => {
  expect(infer('src/types/a.ts src/service/b.ts src/service/c.ts\nsrc/service/b.ts src/types/a.ts').order).toBe(
    'service types',
  );
});

it('knows a hexagon', () => {
  const hexagon = infer(
    'src/adapters/http.ts src/application/pay.ts\nsrc/application/pay.ts src/domain/order.ts src/ports/bank.ts',
  );
  expect(hexagon).toMatchObject({ order: 'domain ports application adapters', description: 'a hexagonal design' });
});

it('reads layers from file names in feature folders', () => {
  const feature = (name: string) =>
    '@.controller.ts @.service.ts\n@.service.ts @.entity.ts src/common/log.ts\n'.replaceAll('@', `src/${name}/${name}`);
  const { order, layers, domains } = infer(feature('users') + feature('orders'));
  expect([order, layers[2]!.paths, domains]).toEqual([
    'common entity service controller',
    ['src/*/*.service.ts'],
    ['src/orders', 'src/users'],
  ]);
});

it('knows Next.js, and escapes odd folder names', () => {
  const next = infer(
    'next.config.js\napp/(shop)/page.tsx components/card.tsx\ncomponents/card.tsx lib/price.ts [x]/a.ts',
  );
  expect(next).toMatchObject({ order: 'lib [x] components app', description: 'a Next.js application' });
});

it('orders the packages of a workspace, applications last', () => {
  const text = 'apps/admin/a.ts packages/core/a.ts\npackages/widgets/a.ts packages/core/a.ts';
  expect(infer(text, ['apps/admin', 'packages/core', 'packages/widgets']).order).toBe('core widgets admin');
});

it('proposes neither layers for one folder nor domains for entangled features', () => {
  expect(infer('src/a.ts src/b.ts').layers).toEqual([]);
  const crossings = [1, 2, 3, 4, 5, 6].map((n) => `src/modules/a/f${n}.ts src/modules/b/f${n}.ts`);
  expect(infer(crossings.join('\n')).domains).toEqual([]);
});

it('finds an order that no other beats', () => {
  const row = fc.array(fc.nat(9), { minLength: 6, maxLength: 6 });
  const other = fc.shuffledSubarray([0, 1, 2, 3, 4, 5], { minLength: 6 });
  const property = fc.property(fc.array(row, { minLength: 6, maxLength: 6 }), fc.array(other), (imports, others) => {
    const broken = (order: number[]) =>
      order.flatMap((from, at) => order.slice(at + 1).map((to) => imports[from]![to]!)).reduce((a, b) => a + b);
    const best = bestOrder(imports);
    expect(best.toSorted()).toEqual([0, 1, 2, 3, 4, 5]);
    for (const order of others) expect(broken(best)).toBeLessThanOrEqual(broken(order));
  });
  fc.assert(property, { seed: 7 });
});

it("takes a feature that has a layer's name for a feature", () => {
  const feature = (name: string) => '@.service.ts @.types.ts\n'.replaceAll('@', `src/${name}/${name}`);
  expect(infer(feature('users') + feature('orders') + feature('model')).order).toBe('types service');
});
