import { expect, test } from 'vitest';
import { runCommand } from '../../src/workspace/commands.ts';
import { tempDir } from '../support/repo.ts';

test('a command may use colour, and its output comes back without', async () => {
  const program = 'console.log(`\\x1b[31m${process.env.NO_COLOR ?? "in colour"}\\x1b[0m`); process.exit(3)';
  const result = await runCommand([process.execPath, '-e', program], { cwd: tempDir(), timeoutSeconds: 60 });
  expect(result).toMatchObject({ exitCode: 3, output: 'in colour\n', timedOut: false });
});

test('the time limit ends a command and what it started', async () => {
  const result = await runCommand('sleep 600 & sleep 600', { cwd: tempDir(), timeoutSeconds: 0.5 });
  expect(result).toMatchObject({ exitCode: null, timedOut: true });
});
