import { spawn } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

export interface Step {
  program: string;
  args: string[];
  input?: string;
  /** Exit codes that mean it did its job. Default: 0 and 1. */
  fine?: number[];
}

export interface Contender {
  name: string;
  /** Run one after another, and timed together. */
  steps: Step[];
  /** Untimed, before each round. */
  prepare?: (round: number) => void;
}

// A CA bundle in the environment adds 50 ms to every start of Node.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, NO_COLOR: '1' };

function run(
  { program, args, input, fine = [0, 1] }: Step,
  cwd: string,
  watch?: (pid: number) => () => void,
): Promise<void> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd, env, stdio: ['pipe', 'ignore', 'pipe'] });
    const stop = watch?.(child.pid!);
    let errors = '';
    child.stderr.on('data', (chunk: Buffer) => (errors += chunk.toString()));
    child.stdin.end(input);
    child.on('error', reject);
    child.on('close', (code) => {
      stop?.();
      if (code !== null && fine.includes(code)) resolve();
      else reject(new Error(`${program} ${args.join(' ')} ended with ${code}: ${errors.slice(-400)}`));
    });
  });
}

/** Median seconds by name. The contenders take turns, so that a noisy moment costs them all alike. */
export async function race(
  contenders: readonly Contender[],
  cwd: string,
  rounds: number,
): Promise<Map<string, number>> {
  const times = new Map(contenders.map(({ name }) => [name, [] as number[]]));
  // The first round only warms the caches.
  for (let round = 0; round <= rounds; round++) {
    for (const { name, steps, prepare } of contenders) {
      prepare?.(round);
      const started = performance.now();
      for (const step of steps) await run(step, cwd);
      if (round > 0) times.get(name)!.push((performance.now() - started) / 1000);
    }
  }
  return new Map([...times].map(([name, all]) => [name, all.toSorted((a, b) => a - b)[all.length >> 1]!]));
}

function residentKilobytes(pid: string): number {
  try {
    const own = Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0);
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? [],
    );
    return children.reduce((total, child) => total + residentKilobytes(child), own);
  } catch {
    // The process ended between two reads.
    return 0;
  }
}

/** The peak of the summed resident memory of a command and all its descendants, sampled every 10 ms. Linux only. */
export async function peakMegabytes({ steps, prepare }: Contender, cwd: string): Promise<number> {
  let peak = 0;
  prepare?.(-1);
  for (const step of steps) {
    await run(step, cwd, (pid) => {
      const timer = setInterval(() => (peak = Math.max(peak, residentKilobytes(String(pid)))), 10);
      return () => clearInterval(timer);
    });
  }
  return Math.round(peak / 1024);
}

export function printTable(header: string[], rows: (string | number)[][]): void {
  const cell = (value: string | number): string =>
    typeof value === 'number' && !Number.isInteger(value) ? value.toFixed(2) : String(value);
  for (const row of [header, header.map(() => '---'), ...rows]) console.log(`| ${row.map(cell).join(' | ')} |`);
  console.log();
}
