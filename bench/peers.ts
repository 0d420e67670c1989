import { appendFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { peakMegabytes, printTable, race, type Contender } from './measure.ts';
import { git, pickSources } from './subjects.ts';
import { entropy, type Peers } from './tools.ts';

/** Ours, the peer, and how many times faster we mean to be. */
const TARGETS: [string, string, number?][] = [
  ['lint --staged, 1 file', 'fallow architecture, 1 file', 2],
  ['lint --staged, 1 file', 'fallow audit, 1 file', 4],
  ['lint --staged, 10 files', 'fallow architecture, 10 files', 2],
  ['lint --staged, 10 files', 'fallow audit, 10 files', 4],
  ['lint --staged, no cache', 'fallow audit, 1 file', 1],
  ['scan, cold', 'chain', 2],
  ['scan, cold', 'fallow, cold'],
  ['scan, unchanged', 'fallow, warm', 2],
  ['scan, one edit', 'chain', 3],
  ['scan, one edit', 'fallow, one edit'],
];

function contenders(dir: string, { fallow, chain }: Peers): Contender[][] {
  let edits = 0;
  /** Each round brings content that no cache has seen. */
  const edit = (amount: number, stage: boolean) => (): void => {
    git(dir, 'reset', '--quiet', '--hard');
    const files = pickSources(dir, amount);
    for (const file of files) appendFileSync(path.join(dir, file), `\nconsole.info(${++edits});\n`);
    if (stage) git(dir, 'add', '--', ...files);
  };
  const forget = (): void => {
    for (const cache of ['.fallow', '.git/entropy']) rmSync(path.join(dir, cache), { recursive: true, force: true });
  };
  const staged = (amount: number, label: string): Contender[] => [
    { name: `lint --staged, ${label}`, steps: [entropy('lint', '--staged')], prepare: edit(amount, true) },
    {
      name: `fallow architecture, ${label}`,
      steps: [fallow('architecture', '--changed-since', 'HEAD')],
      prepare: edit(amount, true),
    },
    { name: `fallow audit, ${label}`, steps: [fallow('audit', '--base', 'HEAD')], prepare: edit(amount, true) },
  ];
  return [
    [
      { name: 'scan, cold', steps: [entropy('scan')], prepare: forget },
      { name: 'fallow, cold', steps: [fallow()], prepare: forget },
      { name: 'chain', steps: chain, prepare: forget },
    ],
    [
      { name: 'scan, unchanged', steps: [entropy('scan')] },
      { name: 'fallow, warm', steps: [fallow()] },
    ],
    [
      { name: 'scan, one edit', steps: [entropy('scan')], prepare: edit(1, false) },
      { name: 'fallow, one edit', steps: [fallow()], prepare: edit(1, false) },
    ],
    [
      ...staged(1, '1 file'),
      ...staged(10, '10 files'),
      { name: 'lint --staged, no cache', steps: [entropy('lint', '--staged', '--no-cache')], prepare: edit(1, true) },
    ],
  ];
}

/** Times `scan` and `lint` beside fallow and the three-tool chain, on the same repository in the same run. */
export async function againstPeers(dir: string, peers: Peers, rounds: number): Promise<void> {
  appendFileSync(path.join(dir, '.git', 'info', 'exclude'), '.fallow\n');
  const seconds = new Map<string, number>();
  const heats = contenders(dir, peers);
  for (const heat of heats) for (const [name, median] of await race(heat, dir, rounds)) seconds.set(name, median);
  const rows = TARGETS.map(([ours, peer, target]) => {
    const ratio = seconds.get(peer)! / seconds.get(ours)!;
    return [
      ours,
      seconds.get(ours)!,
      peer,
      seconds.get(peer)!,
      ratio,
      target ? `${target}× ${ratio >= target ? 'met' : 'MISSED'}` : '',
    ];
  });
  printTable(['entropy', 's', 'peer', 's', 'ratio', 'target'], rows);
  console.log(`Peak memory of a cold scan, all processes: ${await peakMegabytes(heats[0]![0]!, dir)} MB\n`);
}
