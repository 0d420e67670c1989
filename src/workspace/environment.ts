import { statSync } from 'node:fs';
import path from 'node:path';

/** What a process needs to find its tools and its temporary folder. None of these holds a credential. */
const ALWAYS = new Set(
  `PATH HOME USER LOGNAME SHELL LANG LC_ALL LC_CTYPE TZ TMPDIR TMP TEMP CI NODE_EXTRA_CA_CERTS SSL_CERT_FILE
   XDG_CACHE_HOME XDG_DATA_HOME COREPACK_HOME PNPM_HOME VOLTA_HOME NVM_DIR BUN_INSTALL
   SYSTEMROOT COMSPEC PATHEXT USERPROFILE APPDATA LOCALAPPDATA`.split(/\s+/),
);

/** Ours: never passed on, whatever the repository's settings ask for. */
const NEVER =
  /^(GITHUB_TOKEN|GH_TOKEN|GH_ENTERPRISE_TOKEN|GITHUB_APP_.*|ACTIONS_.*|INPUT_.*|ENTROPY_.*|GIT_CONFIG_.*)$/;

/** The environment for a child that runs a repository's code: the allow-list, and the names in `allowed`. */
export function scrubbedEnv(allowed: readonly string[] = []): Record<string, string> {
  const env: Record<string, string> = {};
  for (const [name, value] of Object.entries(process.env)) {
    const upper = name.toUpperCase();
    if (value !== undefined && (ALWAYS.has(upper) || allowed.includes(name)) && !NEVER.test(upper)) env[name] = value;
  }
  return env;
}

/** Changes when dependencies are installed or removed. */
export function installMark(root: string): number | undefined {
  return statSync(path.join(root, 'node_modules'), { throwIfNoEntry: false })?.mtimeMs;
}

/** Shorter values, such as `1` or `true`, are no secrets and would blank out ordinary words. */
const SHORTEST_SECRET = 8;

/** The values of these variables in our own environment. */
export const valuesOf = (names: readonly string[]): string[] => names.map((name) => process.env[name] ?? '');

/** Hides values that a child was given, and may have printed. */
export function hideValues(text: string, values: Iterable<string>): string {
  return [...values]
    .filter(({ length }) => length >= SHORTEST_SECRET)
    .reduce((rest, value) => rest.replaceAll(value, '***'), text);
}
