import { webUrl } from './address.ts';

/**
 * The environment in which git reaches GitHub over HTTP with a token. The token is on no command line and in no
 * file, and git sends it to that host alone.
 */
export function gitCredentials(baseUrl: string, token: string): Record<string, string> {
  const host = `${webUrl(baseUrl)}/`;
  const { hostname } = new URL(host);
  const settings = [
    // An empty value clears the header that actions/checkout leaves behind; GitHub refuses a request with two.
    [`http.${host}.extraHeader`, ''],
    [`http.${host}.extraHeader`, `Authorization: Basic ${btoa(`x-access-token:${token}`)}`],
    [`credential.${host}.helper`, ''],
    // A job at night has the token, but perhaps no SSH key.
    [`url.${host}.insteadOf`, `git@${hostname}:`],
    [`url.${host}.insteadOf`, `ssh://git@${hostname}/`],
    ['http.lowSpeedLimit', '1'],
    ['http.lowSpeedTime', '120'],
  ] as const;
  const inherited = Number(process.env['GIT_CONFIG_COUNT'] ?? 0);
  const env: Record<string, string> = { GIT_CONFIG_COUNT: String(inherited + settings.length) };
  for (const [index, [key, value]] of settings.entries()) {
    env[`GIT_CONFIG_KEY_${inherited + index}`] = key;
    env[`GIT_CONFIG_VALUE_${inherited + index}`] = value;
  }
  return env;
}
