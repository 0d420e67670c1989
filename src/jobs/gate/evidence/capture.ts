import { copyFileSync, existsSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../../model/errors.ts';
import { hashOf } from '../../../model/hash.ts';
import { listOf, shortCommit } from '../../../model/words.ts';
import { runCommand } from '../../../workspace/commands.ts';
import { resolveCommit, tryGit, uncommittedPaths, type Repository } from '../../../workspace/git.ts';
import { commitTime } from '../../../workspace/history.ts';
import { loadSettings } from '../../../workspace/settings.ts';
import { commitTree } from '../../../workspace/tree.ts';
import { redact } from '../../redact.ts';
import { MANIFEST_FILE, readManifest, sha256Of, type Flow, type Manifest } from './manifest.ts';
import { readPlaywrightReport, type CapturedFlow } from './playwright.ts';

export interface CaptureOptions {
  /** The manifest's folder. */
  dir: string;
  /** Playwright's JSON report, or else a command to run in `cwd` as one flow. */
  source: { report: string } | { flow: string; command: string[]; cwd: string; artifacts: string[] };
  /** For flows that do not state their own. */
  entrypoint?: string;
  account?: string;
}

/** When this checkout got its present commit: no earlier run can be about it. */
async function headSince(root: string): Promise<number> {
  const committed = (await commitTime(root, 'HEAD')) ?? 0;
  const arrived = await tryGit(root, ['log', '-g', '-1', '--no-show-signature', '--date=unix', '--format=%gd']);
  return 1000 * Math.max(committed, Number(/\d+/.exec(arrived ?? '')?.[0] ?? 0));
}

async function fromPlaywright(root: string, report: string, head: string): Promise<CapturedFlow[]> {
  const { flows, startedAt, commit } = readPlaywrightReport(report);
  if (commit ? commit === head : startedAt.getTime() >= (await headSince(root))) return flows;
  throw new UserError(`${report} is from a run on another commit than ${shortCommit(head)}. Run Playwright again.`);
}

async function fromCommand(
  repository: Repository,
  head: string,
  { flow, command, cwd, artifacts }: Exclude<CaptureOptions['source'], { report: string }>,
): Promise<CapturedFlow> {
  const settings = await loadSettings(await commitTree(repository, head));
  const { timeoutSeconds, env: allowEnv } = settings;
  const startedAt = new Date().toISOString();
  const line = command.length === 1 ? command[0]! : command;
  const { exitCode, timedOut, output } = await runCommand(line, { cwd, timeoutSeconds, allowEnv });
  const failure = timedOut ? 'timed-out' : 'failed';
  const log = `$ ${command.join(' ')}\n${output}\nexit ${exitCode}\n`;
  // A failed run may not have got as far as writing them.
  const files = artifacts.filter((file) => exitCode === 0 || existsSync(file)).map((file) => ({ name: file, file }));
  return {
    name: flow,
    status: exitCode === 0 ? 'passed' : failure,
    startedAt,
    artifacts: [{ name: 'output.log', content: Buffer.from(redact(log, settings)) }, ...files],
  };
}

/** Each flow's artifacts have a folder of their own, which capturing that flow again replaces. */
const folderOf = (flow: { name: string }): string => `flow-${hashOf(flow.name)}`;

async function store(dir: string, flow: CapturedFlow, index: number): Promise<Flow> {
  mkdirSync(path.join(dir, folderOf(flow)), { recursive: true });
  const artifacts: Flow['artifacts'] = [];
  for (const artifact of flow.artifacts) {
    const name = path
      .basename(artifact.name)
      .replace(/[^\w.-]/g, '_')
      .slice(-100);
    const stored = `${folderOf(flow)}/${index}-${artifacts.length}-${name}`;
    if ('file' in artifact) copyFileSync(artifact.file, path.join(dir, stored));
    else writeFileSync(path.join(dir, stored), artifact.content);
    artifacts.push({ path: stored, sha256: await sha256Of(path.join(dir, stored)) });
  }
  return { ...flow, artifacts };
}

async function requireCommitted(root: string, head: string): Promise<void> {
  if ((await resolveCommit(root, 'HEAD')) !== head) throw new UserError('HEAD moved during the run. Capture it again.');
  const edited = (await uncommittedPaths(root)).filter(({ untracked }) => !untracked);
  if (edited.length === 0) return;
  const files = listOf(edited.map(({ file }) => file));
  throw new UserError(`Evidence is about a commit, and ${files} differs from HEAD. Commit or stash first.`);
}

function requireArtifacts(flows: readonly CapturedFlow[]): void {
  for (const artifact of flows.flatMap(({ artifacts }) => artifacts)) {
    if (!('file' in artifact) || statSync(artifact.file, { throwIfNoEntry: false })?.isFile()) continue;
    throw new UserError(
      `The artifact ${artifact.file} is not a file. Capture evidence right after the run that makes it.`,
    );
  }
}

/** Adds flows to the manifest of HEAD, in place of those of the same name and all those of another commit. */
export async function captureEvidence(
  repository: Repository,
  { dir, source, entrypoint, account }: CaptureOptions,
): Promise<{ manifest: Manifest; captured: Flow[] }> {
  const { root } = repository;
  const head = await resolveCommit(root, 'HEAD');
  await requireCommitted(root, head);
  const flows =
    'report' in source
      ? await fromPlaywright(root, source.report, head)
      : [await fromCommand(repository, head, source)];
  await requireCommitted(root, head);
  requireArtifacts(flows);

  const old = readManifest(dir);
  const names = new Set(flows.map(({ name }) => name));
  const isKept = ({ name }: Flow): boolean => old?.commit === head && !names.has(name);
  for (const flow of old?.flows ?? []) {
    if (!isKept(flow)) rmSync(path.join(dir, folderOf(flow)), { recursive: true, force: true });
  }
  const captured: Flow[] = [];
  for (const [index, flow] of flows.entries()) {
    const stated = { ...flow, entrypoint: flow.entrypoint ?? entrypoint, account: flow.account ?? account };
    captured.push(await store(dir, stated, index));
  }
  const manifest = { version: 1 as const, commit: head, flows: [...(old?.flows.filter(isKept) ?? []), ...captured] };
  writeFileSync(path.join(dir, MANIFEST_FILE), `${JSON.stringify(manifest, null, 2)}\n`);
  return { manifest, captured };
}
