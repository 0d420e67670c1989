import { once } from 'node:events';
import type { Logger } from 'pino';

export interface Shutdown {
  /** Take no further job. */
  stop: AbortSignal;
  /** End the jobs that are running. They stay owed. */
  abandon: AbortSignal;
}

/** On SIGTERM or Ctrl-C, running jobs get `graceSeconds` to finish. A second signal ends the wait. */
export function watchSignals(graceSeconds: number, log: Logger): Shutdown {
  const stop = new AbortController();
  const abandon = new AbortController();
  const giveUp = (): void => abandon.abort(new Error('told to stop'));
  const onSignal = (signal: string): void => {
    if (stop.signal.aborted) return giveUp();
    log.info({ signal, graceSeconds }, 'stopping');
    stop.abort();
    setTimeout(giveUp, graceSeconds * 1000).unref();
  };
  process.on('SIGTERM', onSignal).on('SIGINT', onSignal);
  return { stop: stop.signal, abandon: abandon.signal };
}

/** The daemon and the registrar look again this often, for an edited fleet file, `fleet retry`, or a timer that slept through a suspend. */
export const RECHECK_MS = 60_000;

export interface Alarm {
  ring(): void;
  /** Waits for a ring, the time given or the stop. A ring since the last wait counts. */
  wait(ms: number): Promise<void>;
}

export function createAlarm(stop: AbortSignal): Alarm {
  let rung = false;
  let wake: (() => void) | undefined;
  const ring = (): void => {
    rung = true;
    wake?.();
  };
  stop.addEventListener('abort', ring);
  return {
    ring,
    async wait(ms) {
      const timer = setTimeout(ring, Math.max(0, ms));
      if (!rung && !stop.aborted) await new Promise<void>((resolve) => (wake = resolve));
      clearTimeout(timer);
      rung = false;
    },
  };
}

export async function whenAborted(signal: AbortSignal, cancel?: AbortSignal): Promise<void> {
  if (!signal.aborted) await once(signal, 'abort', { signal: cancel });
}

/** Stops waiting for work that cannot be cancelled, such as a command to a Redis that is down. */
export async function untilAborted(work: Promise<unknown>, signal: AbortSignal): Promise<void> {
  const over = new AbortController();
  await Promise.race([work, whenAborted(signal, over.signal)]).finally(() => over.abort());
}
