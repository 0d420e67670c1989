import { spawnSync } from 'node:child_process';
import type { TestContext } from 'vitest';

const HOW_TO_GET = {
  'redis-server': 'apt-get install redis-server, or brew install redis',
  chromium: 'apt-get install chromium, or name any Chromium or Chrome in CHROMIUM_PATH',
  actionlint: 'brew install actionlint, or micromamba install -c conda-forge actionlint',
};

/** Skips a test whose program is not on PATH, saying how to get it. In CI a missing program fails the test. */
export function need(program: keyof typeof HOW_TO_GET, { skip }: Pick<TestContext, 'skip'>) {
  if (!spawnSync(program, ['--version']).error) return;
  const note = `${program} is not on PATH. Get it with: ${HOW_TO_GET[program]}.`;
  if (process.env.CI) throw new Error(note);
  process.stderr.write(`Skipped a test: ${note}\n`);
  skip(note);
}

/** What actionlint says about a repository's workflows: nothing, when they are right. */
export function actionlint(dir: string) {
  const { stdout, stderr, status } = spawnSync('actionlint', ['-no-color'], { cwd: dir, encoding: 'utf8' });
  return status === 0 ? '' : `exit ${status}: ${stdout}${stderr}`;
}
