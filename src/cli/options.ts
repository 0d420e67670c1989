import { Argument, InvalidArgumentError, Option, type Command } from 'commander';

/** `--format`, in any letter case. The first choice is the default. */
export function formatOption(choices: readonly string[]): Option {
  return new Option('--format <format>', 'output format')
    .choices(choices)
    .default(choices[0])
    .argParser((typed) => {
      if (choices.includes(typed.toLowerCase())) return typed.toLowerCase();
      throw new InvalidArgumentError(`Choose from ${choices.join(', ')}.`);
    });
}

/** A parser for a number option within bounds. */
export function numberBetween(min: number, max = Infinity): (typed: string) => number {
  return (typed) => {
    const value = typed.trim() === '' ? NaN : Number(typed);
    if (value >= min && value <= max) return value;
    throw new InvalidArgumentError(
      `Give a number ${max === Infinity ? `of ${min} or more` : `from ${min} to ${max}`}.`,
    );
  };
}

export function addExamples(command: Command, ...lines: string[]): Command {
  const heading = lines.length === 1 ? 'Example' : 'Examples';
  return command.addHelpText('after', `\n${heading}:\n${lines.map((line) => `  ${line}`).join('\n')}`);
}

/** `--pr`, as `12` or `#12`. */
export function pullOption(description: string): Option {
  return new Option('--pr <number>', description).argParser((typed) => {
    if (/^#?[1-9]\d{0,8}$/.test(typed.trim())) return Number(typed.replace('#', ''));
    throw new InvalidArgumentError("Give the pull request's number.");
  });
}

export function wholeNumberBetween(min: number, max: number): (typed: string) => number {
  return (typed) => {
    const value = numberBetween(min, max)(typed);
    if (Number.isInteger(value)) return value;
    throw new InvalidArgumentError('Give a whole number.');
  };
}

/** A parser for an option that may be repeated, or given a list with commas. */
export function addNames(typed: string, earlier: string[] = []): string[] {
  return [...earlier, ...typed.split(/[\s,]+/).filter(Boolean)];
}

export const dirArgument = (): Argument => new Argument('[dir]', 'any folder of the repository').default('.');

export const cacheOption = (): Option => new Option('--no-cache', 'neither read nor write the cache');
