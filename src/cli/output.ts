/** Results go to standard output. */
export function print(text: string): void {
  if (text) process.stdout.write(text.endsWith('\n') ? text : `${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

/** Runs long work, showing its current step on one line of a terminal. Pipes get no progress. */
export async function withProgress<Result>(
  work: (progress: (step: string) => void) => Promise<Result>,
): Promise<Result> {
  const show = (step: string): void => {
    if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${step.slice(0, (process.stderr.columns || 80) - 1)}`);
  };
  return work(show).finally(() => show(''));
}

/** A terminal gets colour unless NO_COLOR is set; a pipe only with FORCE_COLOR. */
export function wantsColor(): boolean {
  const { NO_COLOR, FORCE_COLOR } = process.env;
  if (NO_COLOR) return false;
  if (FORCE_COLOR) return !['0', 'false'].includes(FORCE_COLOR);
  return Boolean(process.stdout.isTTY) && process.env['TERM'] !== 'dumb';
}
