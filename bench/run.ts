// Usage: npm run bench -- [--commands | --scale] [--rounds N] [FOLDER | generated:FILES | npm:PACKAGE]...
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { everyCommand } from './commands.ts';
import { peakMegabytes, printTable } from './measure.ts';
import { againstPeers } from './peers.ts';
import { makeSubject } from './subjects.ts';
import { entropy, installPeers } from './tools.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { commands: { type: 'boolean' }, scale: { type: 'boolean' }, rounds: { type: 'string', default: '5' } },
});
const rounds = Number(values.rounds);
const defaults = values.scale
  ? ['generated:500', 'generated:5000', 'generated:50000']
  : ['generated:1000', 'npm:rxjs@7.8.2'];

/** A single run, since the largest takes minutes. */
async function coldScan(dir: string): Promise<void> {
  const started = performance.now();
  const megabytes = await peakMegabytes({ name: 'scan', steps: [entropy('scan')] }, dir);
  printTable(['command', 's', 'MB'], [['scan, cold', (performance.now() - started) / 1000, megabytes]]);
}

console.log(`Node ${process.version}, ${availableParallelism()} cores, median of ${rounds} rounds\n`);
for (const spec of positionals.length > 0 ? positionals : defaults) {
  const dir = mkdtempSync(path.join(tmpdir(), 'entropy-bench-'));
  try {
    makeSubject(spec, dir);
    console.log(`## ${path.basename(spec)}\n`);
    if (values.scale) await coldScan(dir);
    else if (values.commands) await everyCommand(dir, rounds);
    else await againstPeers(dir, installPeers(), rounds);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
