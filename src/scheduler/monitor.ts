import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Logger } from 'pino';
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import { messageOf, UserError } from '../model/errors.ts';

export interface Metrics {
  registry: Registry;
  jobs: Counter<'kind' | 'outcome'>;
  running: Gauge;
  seconds: Histogram<'kind'>;
  replies: Counter<'status'>;
  budgetWait: Counter;
  queue: Gauge<'state'>;
}

/** No metric is labelled by repository: ten thousand series would swamp Prometheus. `fleet status` has that detail. */
export function createMetrics(): Metrics {
  const registry = new Registry();
  const registers = [registry];
  return {
    registry,
    jobs: new Counter({
      name: 'entropy_jobs_total',
      help: 'Attempts that ended',
      labelNames: ['kind', 'outcome'],
      registers,
    }),
    running: new Gauge({ name: 'entropy_jobs_running', help: 'Jobs running now', registers }),
    seconds: new Histogram({
      name: 'entropy_job_duration_seconds',
      help: 'Wall time of an attempt',
      labelNames: ['kind'],
      buckets: [1, 5, 15, 60, 300, 900, 3600],
      registers,
    }),
    replies: new Counter({
      name: 'entropy_github_replies_total',
      help: 'Replies from GitHub',
      labelNames: ['status'],
      registers,
    }),
    budgetWait: new Counter({
      name: 'entropy_rate_budget_wait_seconds_total',
      help: 'Time that jobs waited for the rate budget',
      registers,
    }),
    queue: new Gauge({ name: 'entropy_queue_jobs', help: 'Jobs in the queue', labelNames: ['state'], registers }),
  };
}

interface Address {
  host: string;
  port: number;
}

/** How a long-running process is doing. */
interface Vitals {
  /** What keeps it from working, if anything. */
  trouble(): string | undefined;
  queueCounts(): Promise<Record<string, number>>;
}

async function answer(url: string | undefined, metrics: Metrics, vitals: Vitals): Promise<[number, string]> {
  const route = url?.split('?')[0];
  const trouble = vitals.trouble();
  if (route === '/healthz') return trouble ? [503, `${trouble}\n`] : [200, 'ok\n'];
  if (route !== '/metrics') return [404, 'Try /healthz or /metrics.\n'];
  metrics.queue.reset();
  // Without Redis the question would hang, just when the other metrics matter most.
  const counts = trouble ? {} : await vitals.queueCounts();
  for (const [state, amount] of Object.entries(counts)) metrics.queue.set({ state }, amount);
  return [200, await metrics.registry.metrics()];
}

/** Serves `/healthz` and `/metrics` for as long as the process has other work. */
export async function serveMonitor(address: Address, metrics: Metrics, vitals: Vitals, log: Logger): Promise<void> {
  collectDefaultMetrics({ register: metrics.registry });
  const server = createServer(async (request, response) => {
    const [status, body] = await answer(request.url, metrics, vitals).catch((error: unknown): [number, string] => [
      500,
      messageOf(error),
    ]);
    response.writeHead(status, { 'content-type': metrics.registry.contentType, connection: 'close' }).end(body);
  });
  await once(server.listen(address.port, address.host).unref(), 'listening').catch((error: unknown) => {
    throw new UserError(`Cannot serve health and metrics (${messageOf(error)}). Choose another --port or --host.`);
  });
  const bound = server.address() as AddressInfo;
  log.info({ host: bound.address, port: bound.port }, 'serving /healthz and /metrics');
}
