import { realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import type { EvidenceRule } from '../../../config/risk-contract.ts';
import { UserError } from '../../../model/errors.ts';
import { HOUR } from '../../../model/time.ts';
import { shortCommit } from '../../../model/words.ts';
import { readManifest, sha256Of, type Flow, type Manifest } from './manifest.ts';

const REMEDY = 'Capture it with "entropy gate evidence".';
/** How far the clock of the machine that ran the flow may be ahead of ours. */
const CLOCK_SKEW = HOUR / 12;

function flowFaults(flow: Flow, rule: EvidenceRule, now: Date): string[] {
  const faults: string[] = [];
  if (flow.status !== 'passed') faults.push(`did not pass (${flow.status})`);
  if (rule.entrypoint && flow.entrypoint !== rule.entrypoint) {
    faults.push(`started at ${flow.entrypoint ?? 'no recorded entry point'}, not at ${rule.entrypoint}`);
  }
  if (rule.account && flow.account !== rule.account) {
    faults.push(`ran as ${flow.account ?? 'no recorded account'}, not as ${rule.account}`);
  }
  const age = now.getTime() - Date.parse(flow.startedAt);
  if (age > rule.maxAgeHours * HOUR)
    faults.push(`is stale: it ran at ${flow.startedAt}, over ${rule.maxAgeHours} h ago`);
  if (age < -CLOCK_SKEW) faults.push(`is dated in the future (${flow.startedAt})`);
  if (flow.artifacts.length === 0) faults.push('has no artifact');
  return faults;
}

/** The manifest may come from a pull request's job, so nothing outside its folder is read. */
async function artifactFault(dir: string, artifact: Flow['artifacts'][number]): Promise<string[]> {
  const file = await realpath(path.resolve(dir, artifact.path)).catch(() => undefined);
  const inside = file?.startsWith((await realpath(dir)) + path.sep) && (await stat(file)).isFile();
  if (!file || !inside) return [`lacks its artifact ${artifact.path}`];
  return (await sha256Of(file)) === artifact.sha256 ? [] : [`has an artifact whose hash differs: ${artifact.path}`];
}

async function ruleFaults(rule: EvidenceRule, manifest: Manifest, dir: string, now: Date): Promise<string[]> {
  const faults: string[] = [];
  for (const name of rule.flows) {
    // One flow may run in several browsers, and each run must hold.
    const runs = manifest.flows.filter((flow) => flow.name === name);
    const found = runs.length === 0 ? ['is not in the manifest'] : runs.flatMap((flow) => flowFaults(flow, rule, now));
    for (const artifact of runs.flatMap((flow) => flow.artifacts)) found.push(...(await artifactFault(dir, artifact)));
    faults.push(...found.map((fault) => `Evidence: the flow "${name}" ${fault}.`));
  }
  return faults;
}

/** Why the evidence in `dir` does not meet the rules for this commit. Empty when it does. */
export async function verifyEvidence(
  rules: readonly EvidenceRule[],
  dir: string,
  head: string,
  now: Date,
): Promise<string[]> {
  let manifest;
  try {
    manifest = readManifest(dir);
  } catch (error) {
    if (error instanceof UserError) return [`Evidence is unreadable. ${error.message.split('\n')[0]}`];
    throw error;
  }
  if (!manifest) return [`Evidence is missing. ${REMEDY}`];
  if (manifest.commit !== head) {
    return [
      `Evidence is stale: it is of ${shortCommit(manifest.commit)}, and the head is ${shortCommit(head)}. ${REMEDY}`,
    ];
  }
  const faults: string[] = [];
  for (const rule of rules) faults.push(...(await ruleFaults(rule, manifest, dir, now)));
  return [...new Set(faults)];
}
