/** A fault in the user's input or set-up. The CLI prints it without a stack and exits 2; trying again cannot help. */
export class UserError extends Error {
  override name = 'UserError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
