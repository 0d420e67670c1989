import Bottleneck from 'bottleneck';

/** Paces requests. A fleet passes in one that its workers share. */
export interface RateBudget {
  /** Awaited before each attempt. `url` is the route, as in `/repos/{owner}/{repo}/issues`, or a later page's URL. */
  take(request: { method: string; url: string }): Promise<void>;
  /** Sees each reply, errors included. */
  observe(reply: { status: number; headers: Record<string, string | number | undefined> }): void | Promise<void>;
}

/**
 * One process's pacing: writes a second apart, as GitHub asks. An Enterprise Server with rate limits switched off
 * sends no rate headers, and is not kept waiting.
 */
export function spacedWrites(): RateBudget {
  const writes = new Bottleneck({ minTime: 1000 });
  let limited = false;
  return {
    async take({ method }) {
      if (limited && method !== 'GET') await writes.schedule(() => Promise.resolve());
    },
    observe({ headers }) {
      limited ||= 'x-ratelimit-limit' in headers;
    },
  };
}
