import { spawnSync } from 'node:child_process';
import { appendFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { LintResult } from '../src/model/scan-result.ts';
import { peakMegabytes, printTable, race, type Contender } from './measure.ts';
import { git, pickSources } from './subjects.ts';
import { entropy } from './tools.ts';

/** Stands in for a coding agent: it deletes the line that the benchmark added. */
const AGENT = `node -e "const fs=require('fs'),f=process.argv[1];fs.writeFileSync(f,fs.readFileSync(f,'utf8').replace('debugger;',''))"`;

function contenders(dir: string): Contender[] {
  const [file = ''] = pickSources(dir, 1);
  appendFileSync(path.join(dir, file), '\ndebugger;\n');
  git(dir, 'commit', '--quiet', '-am', 'Leave a debugger behind');
  const restore = (): void => {
    git(dir, 'reset', '--quiet', '--hard');
    git(dir, 'clean', '--quiet', '-fd');
  };
  const editing = (): void => {
    restore();
    appendFileSync(path.join(dir, file), `\nconsole.info(${Date.now()});\n`);
    git(dir, 'add', file);
  };
  const forgetting = (): void => {
    restore();
    rmSync(path.join(dir, '.git', 'entropy'), { recursive: true, force: true });
  };
  const command = (line: string, prepare = restore, name = line): Contender => ({
    name,
    steps: [entropy(...line.split(' '))],
    prepare,
  });
  const linted = spawnSync(entropy().program, ['lint', file, '--format', 'json'], { cwd: dir, encoding: 'utf8' });
  const { fingerprint } = (JSON.parse(linted.stdout) as LintResult).findings.findLast(
    ({ rule }) => rule === 'shortcuts/debug-leftover',
  )!;
  const edited = JSON.stringify({
    hook_event_name: 'PostToolUse',
    cwd: dir,
    tool_name: 'Edit',
    tool_input: { file_path: path.join(dir, file) },
  });
  return [
    { name: '(bare Node)', steps: [{ program: process.execPath, args: ['-e', '0'] }] },
    command('--version'),
    command('--help'),
    command('scan', forgetting, 'scan, cold'),
    command('scan', restore, 'scan, unchanged'),
    command('scan --since HEAD~1'),
    command('lint --staged', editing),
    command(`lint ${file}`, editing, 'lint FILE'),
    {
      name: 'hook PostToolUse',
      steps: [{ ...entropy('hook', 'PostToolUse'), input: edited, fine: [0, 2] }],
      prepare: editing,
    },
    command('explain dead/file'),
    command('graph'),
    command('baseline'),
    command('badge'),
    command('report'),
    command('doctor'),
    command('init --yes --dry-run'),
    command('gap open --title Broken --severity low', restore, 'gap open'),
    command('gap list'),
    command('gap triage'),
    command('gate --base HEAD~1'),
    command('fix --dry-run'),
    command('run --force'),
    command('run', restore, 'run, unchanged'),
    {
      name: 'remediate',
      steps: [entropy('remediate', '--finding', fingerprint, '--agent', `${AGENT} ${file}`)],
      prepare: restore,
    },
  ];
}

/** Times every command that ends by itself, through the bin, with its peak memory. `bench/fleet` has the rest. */
export async function everyCommand(dir: string, rounds: number): Promise<void> {
  const rows: (string | number)[][] = [];
  for (const contender of contenders(dir)) {
    const seconds = (await race([contender], dir, rounds)).get(contender.name)!;
    rows.push([contender.name, seconds, await peakMegabytes(contender, dir)]);
  }
  printTable(['command', 's', 'MB'], rows);
}
