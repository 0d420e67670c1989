import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { parseForm } from '../../../src/model/gaps/form.ts';
import { app, makeRepo, settingsText, tempDir, TEST_ENV } from '../../support/repo.ts';

const FILES = {
  'package.json': app(),
  'layers.config.ts': `export default { layers: [{ name: 'repo', paths: ['src/repo/**'] }, { name: 'ui', paths: ['src/ui/**'] }] };`,
  'src/repo/orders.ts': 'export const orders = [];\n',
  'src/ui/show.ts': 'export const show = 1;\n',
};

test("Claude Code's hooks brief the agent, lint its edits, and ask once for a fix's case and lesson", async () => {
  const lesson = (title: string, file: string) =>
    `## ${title}\r\n\r\n- Cause: ${'x'.repeat(900)}\r\n- Paths: ${file}\r\n`;
  const others = Array.from({ length: 20 }, (_, index) => lesson(`Other ${index}`, 'lib/other.ts')).join('\r\n');
  const repo = makeRepo({
    ...FILES,
    'docs/lessons/all.md': `\uFEFF${lesson('Orders repeat', 'src/repo/')}\r\n${others}`,
  });
  const hook = async (event: string, fields: object) => {
    const common = {
      session_id: 'a',
      transcript_path: 't.jsonl',
      cwd: path.join(repo.dir, 'src'),
      hook_event_name: event,
    };
    const run = await repo.entropy(['hook', event], { input: JSON.stringify({ ...common, ...fields }) });
    expect([run.code, run.stderr]).toEqual([0, '']);
    return run.stdout ? run.json() : undefined;
  };
  const context = (hookEventName: string, text: RegExp) => ({
    hookSpecificOutput: { hookEventName, additionalContext: expect.stringMatching(text) },
  });
  const edit = (file: string) =>
    hook('PostToolUse', { tool_name: 'Edit', tool_input: { file_path: file }, tool_response: {} });
  const bash = (command: string) =>
    hook('PostToolUse', { tool_name: 'Bash', tool_input: { command }, tool_response: {} });

  expect(await hook('SessionStart', { source: 'startup' })).toEqual(
    context('SessionStart', /^Layers.*\n1\. repo: src\/repo\/\*\*\n2\. ui[^#]*## Orders repeat[^]*16 more lessons/),
  );
  repo.write({ 'src/repo/orders.ts': "import { show } from '../ui/show.ts';\nexport const orders = [show];\n" });
  expect(await edit(path.join(repo.dir, 'src/repo/orders.ts'))).toEqual(
    context('PostToolUse', /layers\/direction.*Fix: /),
  );
  expect(await edit(path.join(repo.dir, 'src/ui/show.ts'))).toBeUndefined();
  expect(await edit(tempDir())).toBeUndefined();

  repo.commit({}, 'fix: orders no longer repeat');
  expect(await bash('git commit -am "$MESSAGE"')).toEqual(context('PostToolUse', /has no case and no lesson/));
  expect(await bash('git commit -am "$MESSAGE"')).toBeUndefined();
  repo.write({ 'src/repo/orders.test.ts': '' });
  expect(await hook('SessionStart', { source: 'compact' })).toEqual(
    context('SessionStart', /repeat" .* has no lesson yet/),
  );
  expect(await hook('PreCompact', { trigger: 'auto' })).toBeUndefined();
  expect(await hook('Stop', { stop_hook_active: true })).toBeUndefined();
  expect(await hook('Stop', { stop_hook_active: false })).toEqual({
    decision: 'block',
    reason: expect.stringContaining('Lesson:'),
  });
  expect(await hook('Stop', { stop_hook_active: false })).toBeUndefined();
  // Exit 2 would keep the agent from stopping.
  expect(await repo.entropy(['hook', 'stop'], { input: '{' })).toMatchObject({ code: 1, stdout: '' });
});

test('init installs the hooks and the form, and doctor follows the harness up its levels', async () => {
  const theirs = { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'make tidy' }] }] } };
  const repo = makeRepo({ ...FILES, '.claude/settings.json': theirs });
  const doctor = async () => {
    const run = await repo.entropy(['doctor', '--format', 'json']);
    const faults = run.json().checks.filter(({ status }: any) => status === 'fault');
    expect([run.code, faults.every(({ remedy }: any) => remedy)]).toEqual([Number(faults.length > 0), true]);
    return [run.json().harness.level, ...faults.map(({ name }: any) => name)];
  };
  expect(await doctor()).toEqual([0]);
  repo.commit({ 'AGENTS.md': '# Guide\n' });
  expect(await doctor()).toEqual([1]);

  const init = () => repo.entropy(['init', '--yes', '--only', 'claude,fix-reminder,issue-form']);
  await init();
  await init();
  const { hooks } = JSON.parse(repo.read('.claude/settings.json'));
  expect(hooks.Stop.map((group: any) => group.hooks[0].command)).toEqual(['make tidy', 'entropy hook Stop']);
  const fields = parse(repo.read('.github/ISSUE_TEMPLATE/harness-gap.yml')).body;
  const filed = fields.map(
    ({ id, attributes }: any) => `### ${attributes.label}\n\n${attributes.options?.[1] ?? `a/${id}`}`,
  );
  expect(parseForm('', filed.join('\n\n'))).toEqual({
    symptom: 'a/symptom',
    severity: 'high',
    detected: 'a/detected',
    steps: 'a/steps',
    paths: ['a/paths'],
    cause: 'a/cause',
  });
  repo.write({ 'src/ui/show.ts': 'export const show = 2;\n' });
  const committed = spawnSync('git', ['commit', '-am', 'fix: show two'], {
    cwd: repo.dir,
    env: TEST_ENV,
    encoding: 'utf8',
  });
  expect([committed.status, committed.stderr]).toEqual([0, expect.stringContaining('has no case and no lesson')]);
  expect(await doctor()).toEqual([2]);

  repo.write({ 'docs/lessons/ui.md': '## Show two\n\n<!-- entropy:lesson v1 gap 12 -->\n' });
  expect(await doctor()).toEqual([3]);
  const custom = [{ id: 'clock', pattern: 'Date.now()', message: 'No.', fix: 'Pass it.', valid: ['Date.now()'] }];
  repo.write({
    'layers.config.ts': settingsText({ layers: [{ name: 'gone', paths: ['gone/**'] }], custom }),
    'entropy-baseline.json': '{',
    '.husky/pre-commit': 'npx entropy lint --staged\n',
  });
  expect(await doctor()).toEqual([3, 'settings', 'house rules', 'baseline', 'pre-commit']);
});
