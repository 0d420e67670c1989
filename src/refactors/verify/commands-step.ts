import { stripVTControlCharacters } from 'node:util';
import type { Check } from '../../model/change.ts';
import type { CommandResult } from '../../workspace/commands.ts';
import type { CheckCommand } from './find-checks.ts';
import { beyond, type Base, type Step } from './step.ts';
import { withoutRemovedPackages } from './removed-packages.ts';
import type { Trial } from './trial.ts';

/** How compilers and test runners begin a line that names one failure. */
const FAILURE_LINE = /\berror TS\d+|^\s*(?:FAIL\b|not ok\b|\(fail\)|[✗✖✘×]\s|● .* › )/;

const NOT_FOUND = 127;
/** The shell's own words, for a package manager that does not pass its exit code on. */
const NOT_FOUND_LINE = /^\S*sh: .*: (?:command )?not found$/m;

/** Without the line numbers, times and counts, which differ between runs. */
function failuresIn({ output }: CommandResult): string[] {
  const lines = stripVTControlCharacters(output).split('\n');
  const failures = lines.filter((line) => FAILURE_LINE.test(line));
  return [...new Set(failures.map((line) => line.replace(/\(?[\d.]+\s?m?s\b\)?|\d+/g, '').trim()))];
}

/** The outcome of a command that failed on the change. A note never quotes the output, which may be anything. */
function judge(after: CommandResult, before: CommandResult): Omit<Check, 'name'> {
  if (before.exitCode === 0 && !after.timedOut) return { outcome: 'failed', note: 'It passes without the change.' };
  if (before.timedOut) return { outcome: 'unavailable', note: 'It runs out of time without the change too.' };
  if (
    before.exitCode === NOT_FOUND ||
    (NOT_FOUND_LINE.test(before.output) && failuresIn(after).length === 0 && !after.timedOut)
  )
    return { outcome: 'unavailable', note: 'A program that it needs is not installed.' };
  if (after.timedOut) return { outcome: 'failed', note: 'It ran out of time.' };
  if (beyond(failuresIn(after), failuresIn(before), String).length > 0) {
    return { outcome: 'failed', note: 'It has a failure that the base does not have.' };
  }
  return { outcome: 'failing-on-base', note: 'No new failure shows in its output.' };
}

/** Runs the commands in order, so that one may use what another built. The base is run only to explain a failure. */
export function commandsStep(trial: Trial, base: Base, commands: readonly CheckCommand[]): Step {
  const onBase: CommandResult[] = [];
  const run = ({ command, dir }: CheckCommand, where = ''): Promise<CommandResult> => {
    trial.progress(`Running ${command}${where}`);
    return trial.run(command, dir);
  };
  const judgeAll = (results: CommandResult[]): Check[] =>
    results.map((result, index) => {
      const { command, dir } = commands[index]!;
      const name = dir ? `${command} (in ${dir})` : command;
      return result.exitCode === 0 ? { name, outcome: 'passed' } : { name, ...judge(result, onBase[index]!) };
    });
  const runUntilFailure = async (): Promise<CommandResult[]> => {
    const results: CommandResult[] = [];
    for (const [index, command] of commands.entries()) {
      results.push(onBase[index]?.timedOut ? onBase[index] : await run(command));
      if (results[index]!.exitCode !== 0 && onBase[index]?.exitCode === 0) break;
    }
    return results;
  };
  return async ({ tree, files, fixes }) => {
    await trial.show(tree);
    const results = await withoutRemovedPackages(trial.checkout.root, fixes, runUntilFailure);
    const lastFailure = results.findLastIndex(({ exitCode }) => exitCode !== 0);
    if (lastFailure >= onBase.length) {
      await trial.show(base.tree);
      for (const [index, command] of commands.slice(0, lastFailure + 1).entries()) {
        onBase[index] = await run(command, ' without the change');
      }
    }
    const checks = judgeAll(results);
    const output = results[checks.findIndex(({ outcome }) => outcome === 'failed')]?.output ?? '';
    return { checks, suspects: files.map(({ file }) => file).filter((file) => output.includes(file)) };
  };
}
