import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { scrubbedEnv } from './environment.ts';
import { forkGroup, killGroup } from './process-group.ts';

export interface CommandOptions {
  cwd: string;
  timeoutSeconds: number;
  /** Names to pass on from our environment, beyond the allow-list: the `env` setting. */
  allowEnv?: readonly string[];
  env?: Record<string, string>;
  input?: string;
}

export interface CommandResult {
  /** Null when a signal or the time limit ended it. */
  exitCode: number | null;
  timedOut: boolean;
  stdout: string;
  /** Standard output and error together, in the order written and without colour. */
  output: string;
  seconds: number;
}

/** Only the end of longer output is kept. */
const MAX_OUTPUT = 8_000_000;

/**
 * Runs a repository's code: a shell command line, or a program and its arguments with no shell. It gets a scrubbed
 * environment with the repository's own binaries on PATH, and neither it nor its children outlive the call.
 */
export function runCommand(command: string | readonly string[], options: CommandOptions): Promise<CommandResult> {
  const started = performance.now();
  const base = scrubbedEnv(options.allowEnv);
  const PATH = [path.join(options.cwd, 'node_modules', '.bin'), base['PATH']].join(path.delimiter);
  const child = forkGroup('command', [JSON.stringify(command)], {
    cwd: options.cwd,
    env: { ...base, PATH, CI: 'true', ...options.env },
    stdio: ['pipe', 'pipe', 'pipe', 'ipc'],
  });
  const result = { stdout: '', output: '', timedOut: false };
  const keep = (text: string): string => (text.length > 2 * MAX_OUTPUT ? text.slice(-MAX_OUTPUT) : text);
  child.stdout!.setEncoding('utf8').on('data', (text: string) => (result.stdout = keep(result.stdout + text)));
  for (const stream of [child.stdout!, child.stderr!]) {
    stream.setEncoding('utf8').on('data', (text: string) => (result.output = keep(result.output + text)));
  }
  child.stdin!.on('error', () => {
    // A command is free to ignore its input.
  });
  child.stdin!.end(options.input);
  const timer = setTimeout(() => {
    result.timedOut = true;
    killGroup(child.pid);
  }, options.timeoutSeconds * 1000);
  // A daemon that left the group could hold the pipes open for ever.
  child.on('exit', () => {
    clearTimeout(timer);
    setTimeout(() => child.stdio.forEach((stream) => stream?.destroy()), 2000).unref();
  });
  return new Promise((resolve, reject) => {
    child.on('error', reject);
    child.on('close', (exitCode) => {
      // Colour is taken out here, since a suite may test its own colours and fail under NO_COLOR.
      const output = stripVTControlCharacters(result.output);
      resolve({ ...result, output, exitCode, seconds: (performance.now() - started) / 1000 });
    });
  });
}
