import { renameSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { app, found, makeRepo, startEntropy } from '../support/repo.ts';

const BASELINE = 'entropy-baseline.json';

const mail = (name: string) =>
  `import { banner } from '../ui/banner';\n\nexport const ${name} = \`Dear reader, \${banner}\`;\n`;
const index = (...names: string[]) =>
  `${names.map((name) => `import * as ${name} from './service/${name}';\n`).join('')}console.log(${names});\n`;

const layered = () =>
  makeRepo({
    'package.json': app(),
    'layers.config.ts': `export default {
      layers: [{ name: 'service', paths: 'src/service' }, { name: 'the "ui"', paths: 'src/ui' }],
      custom: [{ id: 'no-alert', pattern: 'alert($A)', message: 'Blocks the page.', fix: 'Show a toast.' }],
    };`,
    'src/index.ts': index('mail'),
    'src/service/mail.ts': mail('mail'),
    'src/ui/banner.ts': "export const banner = 'Hello';\n",
    'src/unused.ts': 'export const one = 1;\nexport const two = 2;\n',
  });

it('baseline accepts old findings through moves, fails on new ones, and reports and prunes stale entries', async () => {
  const repo = layered();
  expect((await repo.entropy(['baseline'])).stdout).toBe(`${BASELINE} accepts 2 findings: 2 added, 0 removed.\n`);
  repo.commit({ [BASELINE]: `\uFEFF${repo.read(BASELINE).replaceAll('\n', '\r\n')}` });

  renameSync(path.join(repo.dir, 'src/unused.ts'), path.join(repo.dir, 'src/spare.ts'));
  repo.write({
    'src/service/mail.ts': null,
    'src/service/post.ts': `\n\n${mail('mail')}`,
    'src/index.ts': index('post'),
  });
  const moved = await repo.entropy(['scan', '--format', 'json']);
  expect(moved.code).toBe(0);
  expect(moved.json()).toMatchObject({
    findings: [],
    diagnostics: [],
    score: { debt: expect.toSatisfy((debt) => debt > 0) },
  });
  expect(moved.json().accepted.map(({ acceptedBy }: any) => acceptedBy)).toEqual(['baseline', 'baseline']);
  expect((await repo.entropy(['lint', 'src/service/post.ts'])).code).toBe(0);
  expect(repo.git('diff', '--cached', '--name-only')).toBe('');

  repo.write({ 'src/spare.ts': null, 'src/service/sms.ts': mail('sms'), 'src/index.ts': index('post', 'sms') });
  const changed = await repo.entropy(['scan', '--format', 'json']);
  expect(changed.code).toBe(1);
  expect(found(changed.json(), 'layers/')).toEqual(['src/service/sms.ts banner']);
  expect(changed.json().staleBaseline).toMatchObject([{ rule: 'dead/file', file: 'src/unused.ts' }]);
  expect(changed.json().diagnostics[0].message).toContain('entropy baseline --prune');
  expect((await repo.entropy(['baseline', '--prune'])).stdout).toContain('accepts 1 finding: 0 added, 1 removed');
  expect(repo.read(BASELINE)).not.toContain('sms');
});

it('baseline settles a merge conflict, and overwrites neither a newer file nor any after an incomplete scan', async () => {
  const repo = layered();
  repo.write({ [BASELINE]: '{"version": 2}' });
  expect(await repo.entropy(['baseline'])).toMatchObject({ code: 2, stderr: expect.stringContaining('newer entropy') });
  expect(repo.read(BASELINE)).toBe('{"version": 2}');

  repo.write({ [BASELINE]: '<<<<<<< HEAD\n' });
  expect(await repo.entropy(['scan'])).toMatchObject({ code: 2, stderr: expect.stringContaining('merge conflict') });
  expect((await repo.entropy(['baseline'])).code).toBe(0);

  const good = repo.read(BASELINE);
  repo.write({ 'src/index.ts': 'import {' });
  expect(await repo.entropy(['baseline'])).toMatchObject({ code: 2, stderr: expect.stringContaining('src/index.ts') });
  expect(repo.read(BASELINE)).toBe(good);
});

it('--since fails only on what the branch adds, whatever has happened on the other one', async () => {
  const repo = layered();
  repo.git('branch', 'work');
  repo.commit({ 'src/service/mail.ts': "export const mail = 'Fixed on main';\n" });
  repo.git('switch', '-q', 'work');
  repo.git('mv', 'src/unused.ts', 'src/spare.ts');
  repo.commit({ 'src/service/mail.ts': `// Moved down.\n${mail('mail')}` });
  const clean = await repo.entropy(['scan', '--since', 'main']);
  expect(clean).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^No new findings\. Accepted: 2 there before/),
  });

  repo.write({ 'src/service/sms.ts': mail('sms'), 'src/index.ts': index('mail', 'sms') });
  const dirty = await repo.entropy(['scan', '--since', 'main', '--format', 'compact'], { env: { CI: 'true' } });
  expect(dirty.code).toBe(1);
  expect(dirty.stdout).toMatch(/^src\/service\/sms\.ts:1:10: error layers\/direction: .* Fix: .*\n1 error\./);
  expect(repo.git('worktree', 'list').split('\n')).toHaveLength(1);
  expect(await repo.entropy(['scan', '--since', 'mian'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no commit "mian"'),
  });
});

it('explains rules and findings, and draws the layers', async () => {
  const repo = layered();
  const say = async (...args: string[]) => (await repo.entropy(args)).stdout;
  expect((await startEntropy(['explain', 'Direction']).done).stdout).toMatch(
    /^layers\/direction \(error\)[^]*Reported:[^]*Fine:/,
  );
  expect(await say('explain')).toMatch(/^custom\/no-alert +\w+ /m);
  expect((await repo.entropy(['explain', 'dead/flie'])).stderr).toContain('Did you mean "dead/file"?');

  const byPlace = await say('explain', 'src/service/mail.ts:1');
  expect(byPlace).toMatch(/> 1 \| import \{ banner \}[^]*Related\nsrc\/ui\/banner\.ts:1[^]*Why it matters[^]*Fix\n/);
  expect(await say('explain', /\(([\da-f]{8})/.exec(byPlace)![1]!)).toBe(byPlace);
  expect(await say('explain', 'src/unused.ts')).toContain('Evidence\n- ');

  const colored = async (env: object) => (await repo.entropy(['scan'], { env })).stdout.includes('\x1b[');
  expect([
    await colored({ CI: 'true' }),
    await colored({ FORCE_COLOR: '1' }),
    await colored({ FORCE_COLOR: '1', NO_COLOR: '1' }),
  ]).toEqual([false, true, false]);

  expect(await say('graph')).toBe(`flowchart TD
  subgraph layers [Layers]
    layer0["service (1 file)"]
    layer1["the #34;ui#34; (1 file)"]
    layer0 -.->|"1 violation"| layer1
  end
  linkStyle 0 stroke:#d1242f,color:#d1242f,stroke-width:2px
`);
  expect(await say('graph', '--format', 'dot')).toMatch(
    /label="the \\"ui\\" \(1 file\)"[^]*layer0 -> layer1 \[label="1 violation", color=/,
  );
});
