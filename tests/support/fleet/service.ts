import { setTimeout as sleep } from 'node:timers/promises';
import { startEntropy } from '../repo.ts';

/** Waits for a condition. The test's own time limit ends a wait that is in vain. */
export async function until<Value>(check: () => Value | Promise<Value>) {
  let value = await check();
  while (!value) value = await sleep(100).then(check);
  return value as NonNullable<Value>;
}

/** A daemon, a registrar or a worker, with its log parsed. */
export function startService(args: string[], options: Parameters<typeof startEntropy>[1] = {}) {
  const running = startEntropy(args, options);
  const lines: any[] = [];
  let parsed = 0;
  const logged = (msg: string, fields: object = {}) => {
    const end = running.seen.stderr.lastIndexOf('\n') + 1;
    const fresh = running.seen.stderr.slice(parsed, end).split('\n');
    lines.push(...fresh.filter((line) => line.startsWith('{')).map((line) => JSON.parse(line)));
    parsed = end;
    return lines.filter((line) => Object.entries({ msg, ...fields }).every(([key, value]) => line[key] === value));
  };
  /** The `count`th such line, once it is there. */
  const waitFor = (msg: string, fields: object = {}, count = 1) =>
    until(() => {
      const line = logged(msg, fields)[count - 1];
      if (line || running.child.exitCode === null) return line;
      throw new Error(`It ended without logging "${msg}":\n${running.seen.stderr}`);
    });
  return {
    ...running,
    logged,
    waitFor,
    stop(signal: NodeJS.Signals = 'SIGTERM') {
      running.child.kill(signal);
      return running.done;
    },
    async get(route: string) {
      const { port } = await waitFor('serving /healthz and /metrics');
      const reply = await fetch(`http://127.0.0.1:${port}${route}`);
      return { status: reply.status, text: await reply.text() };
    },
  };
}

export type Service = ReturnType<typeof startService>;
