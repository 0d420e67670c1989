import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

/** Gives the whole test run one temporary folder, and removes it afterwards. */
export default function setup() {
  const dir = realpathSync(mkdtempSync(path.join(tmpdir(), 'entropy-test-')));
  process.env.TMPDIR = dir;
  return () => rmSync(dir, { recursive: true, force: true, maxRetries: 8, retryDelay: 200 });
}
