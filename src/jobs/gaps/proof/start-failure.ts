import { stripVTControlCharacters } from 'node:util';
import type { CommandResult } from '../../../workspace/commands.ts';

/** What test runners, shells and entropy itself print when no test got as far as judging anything. */
const NOT_STARTED = [
  /ERR_MODULE_NOT_FOUND|MODULE_NOT_FOUND|ERR_UNKNOWN_FILE_EXTENSION|ERR_PACKAGE_PATH_NOT_EXPORTED|ERR_REQUIRE_ESM/,
  /Cannot find (module|package)|Could not (find|resolve) ['"]|Module not found|ModuleNotFoundError|ImportError/,
  /Failed to (load|resolve|parse) |Transform failed|Test suite failed to run|Failed Suites \d|Startup Error/,
  /does not provide an export named|Named export '.*' not found|has no exported member|error TS2307/,
  /\bSyntaxError\b(?!.*(JSON|regular expression))|\[PARSE_ERROR\]/,
  /No tests? (files? |suite )?found|no tests ran|Missing script|ERR_PNPM_NO_SCRIPT|Couldn't find a script/i,
  /: (command )?not found$|is not recognized as an internal|\b(ba)?sh: .*(No such file|cannot open|Permission denied)/,
  /^entropy: /,
];

const ASSERTION_FAILED = /AssertionError|ERR_ASSERTION|\bexpect\((received|locator|page|jest\.fn\(\))\)\./;

/** The lines of a command's output, without colours. */
export function linesOf({ output }: CommandResult): string[] {
  return stripVTControlCharacters(output)
    .split(/\r?\n/)
    .map((line) => line.slice(0, 500).trim());
}

/** A passing test's title, or a line of code in a frame, may well quote an error. */
const QUOTES_ONLY = /^(ok \d|[✓✔√]|# Subtest:|>? ?\d+ ?\|)/;

/**
 * Why a failed command says nothing about the code: it never reached a verdict. `isNew` tells names that only the fix
 * brings, since calling one fails in any test, however hollow.
 */
export function whyNotStarted(
  result: CommandResult,
  isNew: (name: string) => boolean = () => false,
): string | undefined {
  if (result.timedOut) return 'it ran into the time limit';
  if (result.exitCode === 0) return undefined;
  if (result.exitCode === null || result.exitCode === 128) return 'a signal ended it';
  const lines = linesOf(result).filter((line) => !QUOTES_ONLY.test(line));
  if (lines.some((line) => ASSERTION_FAILED.test(line))) return undefined;
  const callsNewName = (line: string): boolean => {
    const name = /([\w$]+)\)?(?:\(\.\.\.\))? is not (?:a function|a constructor|defined)/.exec(line)?.[1];
    return name !== undefined && isNew(name);
  };
  const telling = lines.find((line) => callsNewName(line) || NOT_STARTED.some((pattern) => pattern.test(line)));
  if (telling) return telling.replace(/^#\s*/, '');
  return result.exitCode === 126 || result.exitCode === 127
    ? 'its program was not found, or may not be run'
    : undefined;
}
