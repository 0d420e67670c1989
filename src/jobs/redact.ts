import { homedir } from 'node:os';
import type { Settings } from '../config/schema.ts';
import { maskSecrets } from '../rules/exposure/credentials.ts';
import { hideValues, valuesOf } from '../workspace/environment.ts';

/** Makes a command's words fit to store or post: no credential, no value that it was given, and no home folder. */
export function redact(text: string, { env, remediate }: Settings): string {
  const given = valuesOf([...env, ...remediate.env]);
  return maskSecrets(hideValues(text, given)).replaceAll(`${homedir()}/`, '~/');
}
