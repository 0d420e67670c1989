import { UserError } from '../model/errors.ts';

/** GitHub refused the token or its permissions, which trying again cannot cure. */
export class AccessError extends UserError {
  readonly status: number;

  constructor(message: string, status: number) {
    super(message);
    this.status = status;
  }
}

/** The HTTP status of a failed request. Octokit gives 500 when no reply came. */
export function statusOf(error: unknown): number | undefined {
  return error instanceof Error && 'status' in error && typeof error.status === 'number' ? error.status : undefined;
}

/** Turns the given statuses into `undefined`, for requests where they are an answer rather than a fault. */
export async function unless<Result>(statuses: number[], request: Promise<Result>): Promise<Result | undefined> {
  try {
    return await request;
  } catch (error) {
    if (statuses.includes(statusOf(error) ?? 0)) return undefined;
    throw error;
  }
}
