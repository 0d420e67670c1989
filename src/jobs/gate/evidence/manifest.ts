import { createHash } from 'node:crypto';
import { createReadStream, existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { parseTyped } from '../../../config/problems.ts';
import { parseTypedJson } from '../../../config/typed-json.ts';
import type { Repository } from '../../../workspace/git.ts';

export const MANIFEST_FILE = 'manifest.json';

const flowSchema = z.object({
  name: z.string().min(1),
  /** `passed`, or why not: `failed`, `flaky`, `skipped`, `timed-out`. */
  status: z.string(),
  entrypoint: z.string().optional(),
  account: z.string().optional(),
  startedAt: z.iso.datetime({ offset: true }),
  /** Paths are relative to the manifest's folder. */
  artifacts: z.array(z.object({ path: z.string(), sha256: z.string() })),
});

const manifestSchema = z.object({
  version: z.literal(1, 'This release reads version 1. For a later one, upgrade entropy-gc'),
  commit: z.string(),
  flows: z.array(flowSchema),
});

export type Flow = z.output<typeof flowSchema>;
export type Manifest = z.output<typeof manifestSchema>;

/** Out of the working tree, so that capturing evidence does not change the commit that it is about. */
export function defaultEvidenceDir(repository: Repository): string {
  return path.join(repository.privateDir, 'evidence');
}

export function readManifest(dir: string): Manifest | undefined {
  const file = path.join(dir, MANIFEST_FILE);
  if (!existsSync(file)) return undefined;
  const text = new TextDecoder().decode(readFileSync(file));
  return parseTyped(manifestSchema, parseTypedJson(text, MANIFEST_FILE), MANIFEST_FILE);
}

export async function sha256Of(file: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(file), hash);
  return hash.digest('hex');
}
