import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { workflowsStep } from '../../../src/jobs/init/steps/workflows.ts';
import { openRepository } from '../../../src/workspace/git.ts';
import { workingTree } from '../../../src/workspace/tree.ts';
import { SMALL_REPOSITORY } from '../../support/fleet/fleet.ts';
import { startGitHub } from '../../support/github/server.ts';
import { actionlint, need } from '../../support/programs.ts';
import { app, makeRepo, tempDir, TEST_ENV, type Files } from '../../support/repo.ts';

const ACTION = readFileSync('action.yml', 'utf8');

async function withWorkflows(files: Files) {
  const repo = makeRepo(files);
  const tree = await workingTree(await openRepository(repo.dir));
  const { changes } = await workflowsStep.plan({ tree, progress: () => {} });
  repo.write(Object.fromEntries(changes.map(({ file, edit }) => [file, edit(undefined)!])));
  return { repo, nightly: repo.read(changes[0].file), triage: repo.read(changes[1].file) };
}

test.for<[string, Files]>([
  ['npm ci --ignore-scripts', { 'package-lock.json': {}, '.nvmrc': '18\n' }],
  ['pnpm i --frozen-lockfile --ignore-scripts', { 'pnpm-lock.yaml': '' }],
  ['yarn install --frozen-lockfile --ignore-scripts', { 'yarn.lock': '' }],
  ['yarn install --immutable --mode=skip-build', { 'yarn.lock': '__metadata:\n' }],
  ['bun install --frozen-lockfile --ignore-scripts', { 'bun.lock': '' }],
  ['node-version-file: .nvmrc', { '.nvmrc': 'v24.1.0\r\n' }],
])('the workflows pass actionlint, with "%s"', async ([expected, files], context) => {
  const { repo, nightly } = await withWorkflows({ 'package.json': app(), ...files });
  expect(nightly).toContain(expected);
  need('actionlint', context);
  expect(actionlint(repo.dir)).toBe('');
});

test('the workflows have full history, one queue, and no permission or credential to spare', async () => {
  const texts = await withWorkflows({ 'README.md': '' });
  const [nightly, triage] = [parse(texts.nightly), parse(texts.triage)];
  expect([nightly.permissions, triage.permissions]).toEqual([{}, {}]);
  expect(triage.jobs.triage.concurrency).toEqual(nightly.concurrency);
  expect(triage.on.issues.types).toContain('labeled');
  for (const { steps } of [nightly.jobs.nightly, triage.jobs.triage]) {
    expect(steps[0].with).toEqual({ 'fetch-depth': 0, 'persist-credentials': false });
    expect(steps.filter(({ env }) => env?.GITHUB_TOKEN)).toMatchObject([{ run: expect.stringContaining('--publish') }]);
  }
});

test('action.yml passes actionlint, and so do its steps', (context) => {
  need('actionlint', context);
  const { inputs, runs } = parse(ACTION);
  const workflow = (on: unknown, steps: object[]) =>
    stringify({ on, jobs: { job: { 'runs-on': 'ubuntu-latest', steps } } });
  const typed = Object.fromEntries(Object.keys(inputs).map((name) => [name, { type: 'string' }]));
  const use = [
    { id: 'it', uses: './', with: { job: 'triage' } },
    { run: 'true', env: { REPORT: '${{ steps.it.outputs.report }}' } },
  ];
  const repo = makeRepo({
    'action.yml': ACTION,
    '.github/workflows/use.yml': workflow('push', use),
    // actionlint does not look inside a composite action.
    '.github/workflows/steps.yml': workflow({ workflow_call: { inputs: typed } }, runs.steps),
  });
  expect(actionlint(repo.dir)).toBe('');
});

test("the action's script publishes, and leaves a summary, a report and SARIF", async () => {
  const hub = await startGitHub();
  onTestFinished(hub.close);
  const repo = makeRepo(SMALL_REPOSITORY);
  const hosted = hub.host(repo);
  const temp = tempDir();
  const files = { GITHUB_STEP_SUMMARY: path.join(temp, 'summary'), GITHUB_OUTPUT: path.join(temp, 'output') };
  const env = {
    ...TEST_ENV,
    ...hub.env(),
    ...files,
    RUNNER_TEMP: temp,
    GITHUB_ACTION_PATH: process.cwd(),
    JOB: 'nightly',
    PUBLISH: 'true',
  };
  await promisify(execFile)('bash', ['-eo', 'pipefail', '-c', parse(ACTION).runs.steps.at(-1).run], {
    cwd: repo.dir,
    env,
  });

  expect(hosted.issues.filter(({ pull }) => pull)).toHaveLength(1);
  expect(readFileSync(files.GITHUB_STEP_SUMMARY, 'utf8')).toMatch(/score/i);
  const outputs = Object.fromEntries(
    readFileSync(files.GITHUB_OUTPUT, 'utf8')
      .split('\n')
      .map((line) => line.split('=')),
  );
  expect(readFileSync(outputs.report, 'utf8')).toContain('src/unused.js');
  expect(JSON.parse(readFileSync(outputs.sarif, 'utf8')).runs[0].results).toMatchObject([{ ruleId: 'dead/file' }]);
});
