#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { messageOf } from '../model/errors.ts';
import { installedVersion } from '../workspace/install.ts';
import { commands } from './command-list.ts';

async function buildProgram(args: string[]): Promise<Command> {
  const program = new Command('entropy')
    .description('A garbage collector for repositories that coding agents write.')
    .version(installedVersion())
    .showHelpAfterError('Add --help to see the usage.')
    .addHelpText('after', '\nExample:\n  entropy scan')
    .configureOutput({ outputError: (text, write) => write(text.replace(/^error: /, 'entropy: ')) })
    .exitOverride();
  const asked = args[0] === 'help' ? args[1] : args[0];
  for (const { name, summary, load } of commands) {
    const command = program.command(name).description(summary);
    if (name === asked) (await load()).define(command);
  }
  return program;
}

// A reader such as `head` may close the pipe early; the exit code must still be the command's own.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

function fail(error: unknown): void {
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
  if (error instanceof CommanderError) return;
  const showStack = process.env['ENTROPY_DEBUG'] && error instanceof Error && error.name !== 'UserError';
  console.error(`entropy: ${showStack ? error.stack : messageOf(error)}`);
}

buildProgram(process.argv.slice(2))
  .then((program) => program.parseAsync())
  .catch(fail);
