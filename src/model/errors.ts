/** A fault in the user's input or set-up. The CLI prints it without a stack and exits 2; trying again cannot help. */
export class UserError extends Error {
  override name = 'UserError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Stored data is never overwritten by a release that may not understand it. */
export function writtenByNewer(what: string): UserError {
  return new UserError(`${what} was written by a newer entropy. Upgrade entropy-gc.`);
}
