import { createHash } from 'node:crypto';

/** Random-looking letters and digits, made at run time so that this repository holds nothing like a secret. */
export function noise(length: number, seed = 'a') {
  const bytes = createHash('shake256', { outputLength: length * 2 })
    .update(seed)
    .digest('base64');
  return bytes.replace(/[^A-Za-z\d]/g, '').slice(0, length);
}

export const token = `ghp_${noise(36)}`;
