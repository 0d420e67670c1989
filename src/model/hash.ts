import { createHash } from 'node:crypto';

/** A short, stable name for any values that JSON can hold. */
export function hashOf(...parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 16);
}
