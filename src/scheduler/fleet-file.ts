import { readFile, stat } from 'node:fs/promises';
import { parse } from 'yaml';
import { fleetFileSchema, type FleetFile } from '../config/fleet.ts';
import { parseTyped } from '../config/problems.ts';
import { messageOf, UserError } from '../model/errors.ts';

/** Room for about 100,000 repositories with options. */
const MAX_BYTES = 10_000_000;

async function readYaml(file: string): Promise<unknown> {
  if ((await stat(file)).size > MAX_BYTES) throw new Error('It is over the limit of 10 MB.');
  const text = new TextDecoder().decode(await readFile(file));
  if (text.includes('\0')) throw new Error('It is not UTF-8 text. Save it as UTF-8.');
  // Text pasted from a web page brings no-break spaces.
  return parse(text.replace(/\r\n?/g, '\n').replaceAll('\u00A0', ' '), {
    merge: true,
    logLevel: 'error',
    maxAliasCount: 100_000,
  });
}

/** Reads YAML or JSON. A bare list stands for `repositories`. */
export async function readFleetFile(file: string): Promise<FleetFile> {
  const value = await readYaml(file).catch((error: unknown) => {
    // The lines after the first quote the file, which may hold a URL with a password.
    const cause = messageOf(error).split('\n')[0]!.replace(/:$/, '.');
    const hint = /alias/i.test(cause) ? ' Put a cron expression that starts with * in quotes.' : '';
    throw new UserError(`Cannot read the fleet file ${file}: ${cause}${hint}`);
  });
  return parseTyped(fleetFileSchema, Array.isArray(value) ? { repositories: value } : (value ?? {}), file);
}
