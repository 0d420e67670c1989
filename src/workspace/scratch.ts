import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

/** An empty temporary folder, for as long as `work` takes. `purpose` goes into its name. */
export async function withScratchFolder<Result>(
  purpose: string,
  work: (dir: string) => Promise<Result>,
): Promise<Result> {
  const dir = mkdtempSync(path.join(tmpdir(), `entropy-${purpose}-`));
  try {
    return await work(dir);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
